import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeAtomically } from "../../base/files.ts";
import { isRecord } from "../../base/json.ts";
import { claimFolder } from "../../base/lock.ts";
import { fileError, IcodeError } from "../../base/problem.ts";
import { readIfThere } from "../../config/config-edit.ts";
import { buddy } from "../words/buddy.ts";
import { type Pet, petSchema, VERSION } from "./pet.ts";

const MOST_TRIES = 100;
const MAX_PAUSE_MS = 40;

/** Undefined before hatching. A file that cannot be read is an error, and so is never written over. */
export function readPet(path: string): Pet | undefined {
  let data: unknown;
  try {
    const text = readIfThere(path);
    if (text === undefined) return undefined;
    data = JSON.parse(text);
  } catch {
    throw new IcodeError("bad_buddy", buddy.damaged(path));
  }
  const { data: pet } = petSchema.safeParse(data);
  if (pet) return pet;
  const isNewer = isRecord(data) && Number(data.version) > VERSION;
  throw new IcodeError("bad_buddy", isNewer ? buddy.newer(path) : buddy.damaged(path));
}

/** Reads, changes and writes in one step, so that two icodes never undo each other's changes. */
export async function changePet(path: string, change: (pet: Pet | undefined) => Pet): Promise<Pet> {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const claim = claimFolder(dirname(path));
      if ("holder" in claim) {
        // At random, or two that met would meet again.
        await sleep(Math.random() * MAX_PAUSE_MS);
        continue;
      }
      try {
        const pet = change(readPet(path));
        writeAtomically(path, `${JSON.stringify(pet, undefined, 2)}\n`, { mode: 0o600 });
        return pet;
      } finally {
        claim.release();
      }
    }
  } catch (error) {
    throw fileError(`save ${path}`, error);
  }
  throw new IcodeError("buddy_locked", buddy.locked);
}
