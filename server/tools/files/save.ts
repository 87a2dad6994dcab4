import { chmodSync, chownSync, closeSync, ftruncateSync, openSync, type Stats, writeSync } from "node:fs";
import { writeAtomically } from "../../base/files.ts";
import { attempt } from "../../base/problem.ts";

/** `old` is the file that is there now, if any. A write that fails leaves it as it was. */
export function save(path: string, bytes: Buffer, old: Stats | undefined): void {
  if (!old) {
    const isScript = /\.(sh|bash|zsh)$/.test(path) || bytes.toString("latin1", 0, 2) === "#!";
    writeAtomically(path, bytes, { mode: isScript ? 0o755 : 0o666 });
  } else if (old.nlink > 1 || old.uid !== (process.geteuid?.() ?? old.uid)) {
    // A new file renamed into place would part from its other names, and would belong to us.
    overwrite(path, bytes, old.size);
  } else {
    const mode = old.mode & 0o7777;
    writeAtomically(path, bytes, { mode });
    // The new file got our group and our umask. Some file systems have neither groups nor modes.
    attempt(() => chownSync(path, old.uid, old.gid));
    attempt(() => chmodSync(path, mode));
  }
}

/** Writes the part that needs more space first, so that a full disk shows before any old byte is gone. */
function overwrite(path: string, bytes: Buffer, oldSize: number): void {
  const fd = openSync(path, "r+");
  const write = (start: number, end: number): void => {
    for (let at = start; at < end; ) at += writeSync(fd, bytes, at, end - at, at);
  };
  let size = oldSize;
  try {
    write(oldSize, bytes.length);
    write(0, Math.min(oldSize, bytes.length));
    size = bytes.length;
  } finally {
    ftruncateSync(fd, size);
    closeSync(fd);
  }
}
