import { dirname } from "node:path";
import { isRecord } from "../../base/json.ts";
import { withFolder } from "../../base/lock.ts";
import { fileError, IcodeError } from "../../base/problem.ts";
import { saveStored } from "../../base/stored.ts";
import { readIfThere } from "../../config/config-edit.ts";
import { buddy } from "../words/buddy.ts";
import { type Pet, petSchema, VERSION } from "./pet.ts";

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
  const save = (): Pet => {
    const pet = change(readPet(path));
    saveStored(path, pet, { indent: 2 });
    return pet;
  };
  try {
    return await withFolder(dirname(path), save, () => new IcodeError("buddy_locked", buddy.locked));
  } catch (error) {
    throw fileError(`save ${path}`, error);
  }
}
