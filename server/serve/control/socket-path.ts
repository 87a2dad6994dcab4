import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder } from "../../channel/private-folder.ts";

const NAME = "ctl.sock";
// A socket's whole path must fit in 104 bytes, or it is silently cut short.
const MAX_PATH_BYTES = 100;

export function controlPath(folder: string): string {
  return join(folder, NAME);
}

/** Gives `use`, which must bind or connect before it returns, a path to the control socket that is short enough. */
export function withControlPath<T>(folder: string, use: (path: string) => T): T {
  if (Buffer.byteLength(controlPath(folder)) <= MAX_PATH_BYTES) return use(controlPath(folder));
  const shortcut = makePrivateFolder();
  try {
    symlinkSync(folder, join(shortcut, "s"));
    return use(controlPath(join(shortcut, "s")));
  } finally {
    rmSync(shortcut, { recursive: true });
  }
}
