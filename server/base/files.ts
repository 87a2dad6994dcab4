import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Replaces a file in one step: a reader, a crash or a full disk finds the old content or the new, never a part. */
export function writeAtomically(path: string, data: string | Uint8Array | Buffer[], { mode }: { mode: number }): void {
  // The folders of a private file are private too.
  mkdirSync(dirname(path), { recursive: true, mode: mode & 0o077 ? 0o777 : 0o700 });
  const temporary = `${dirname(path)}/.icode-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    const [first = "", ...rest] = Array.isArray(data) ? data : [data];
    writeFileSync(temporary, first, { mode, flag: "wx" });
    for (const piece of rest) appendFileSync(temporary, piece);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
