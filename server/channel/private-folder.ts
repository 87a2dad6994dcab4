import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileError } from "../base/problem.ts";

// A socket's whole path must fit in 104 bytes, or it is silently cut short.
const MAX_PARENT_BYTES = 80;

/** A new temporary folder that only this user can enter, with a path short enough to hold a socket. */
export function makePrivateFolder(): string {
  const parent = Buffer.byteLength(tmpdir()) > MAX_PARENT_BYTES ? "/tmp" : tmpdir();
  try {
    return mkdtempSync(join(parent, "icode-"));
  } catch (error) {
    throw fileError(`make a temporary folder in ${parent} (TMPDIR chooses another place)`, error);
  }
}
