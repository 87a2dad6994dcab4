import { renameSync } from "node:fs";
import { join } from "node:path";
import { SHARE_SECONDS, type Share } from "../../shared/api.ts";
import type { Problem } from "../base/problem.ts";
import { readStored, saveStored } from "../base/stored.ts";

const VERSION = 1;
const NAME = "shares.json";

export interface StoredShare extends Share {
  /** Of the token, in hex. The token itself is kept nowhere. */
  sha256: string;
  sessionId?: string;
  revoked?: true;
}

/** A damaged file is set aside: its links stop working, which is the safe way to fail. */
export function readShares(folder: string, warn: (problem: Problem) => void): StoredShare[] {
  const path = join(folder, NAME);
  const stored = readStored(path, VERSION);
  if (!stored) return [];
  if (stored.version === VERSION && Array.isArray(stored.shares) && stored.shares.every(isShare)) return stored.shares;
  renameSync(path, `${path}.damaged`);
  const message = `${path} was damaged, so shared links no longer work. Make new ones with icode serve share.`;
  warn({ code: "damaged_shares", message });
  return [];
}

export function writeShares(folder: string, shares: StoredShare[]): void {
  const path = join(folder, NAME);
  saveStored(path, { version: VERSION, shares }, { action: `save the shared links in ${path}` });
}

function isShare(share: Partial<StoredShare> | null): share is StoredShare {
  return (
    [share?.id, share?.terminal, share?.sha256, share?.sessionId ?? ""].every((text) => typeof text === "string") &&
    [share?.createdMs, share?.expiresMs].every(Number.isFinite) &&
    Object.hasOwn(SHARE_SECONDS, String(share?.role))
  );
}
