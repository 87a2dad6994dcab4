import { existsSync, type Stats, statSync } from "node:fs";
import { fileError, IcodeError } from "../../base/problem.ts";
import { imageFormat } from "./formats.ts";
import { isWithin, shortPath } from "./target.ts";

/** Undefined if nothing is there. Refuses pipes, sockets and devices: opening one can block, or never end. */
export function inspect(path: string, cwd: string): Stats | undefined {
  let stats: Stats | undefined;
  try {
    stats = statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw fileError(`open ${shortPath(path, cwd)}`, error);
  }
  // A write would otherwise quietly make it again, empty but for that file.
  if (!stats && isWithin(cwd, path) && !existsSync(cwd)) {
    const advice = "Do not make it again: stop, and ask the user to restore it or choose another.";
    throw new IcodeError("workdir_gone", `The working directory, ${cwd}, no longer exists. ${advice}`);
  }
  if (!stats || stats.isFile() || stats.isDirectory()) return stats;
  throw new IcodeError("not_a_file", `${shortPath(path, cwd)} is a pipe, socket or device. Name a regular file.`);
}

export function inspectFile(path: string, cwd: string): Stats | undefined {
  const stats = inspect(path, cwd);
  if (!stats?.isDirectory()) return stats;
  throw new IcodeError("is_directory", `${shortPath(path, cwd)} is a directory. Name a file; glob lists them.`);
}

/** Differs once the file has been written or replaced. */
export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}`;
}

export function refuseOver(mib: number, name: string, { size }: Stats): void {
  if (size > mib * 2 ** 20)
    throw new IcodeError("too_large", `${name} is over the limit of ${mib} MiB. Use a smaller file.`);
}

export function refuseBinary(start: Buffer, name: string): void {
  if (!start.includes(0)) return;
  const [what, advice] = imageFormat(start)
    ? ["an image", "Use view_image if you have it."]
    : /\.(pdf|docx|pptx|xlsx?)$/i.test(name)
      ? ["a document", "Use convert_document if you have it."]
      : ["binary", "Use a command such as file, xxd or iconv on it."];
  throw new IcodeError("binary_file", `${name} holds NUL bytes: it is ${what}, not text. ${advice}`);
}
