import { readdirSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { fileError, IcodeError } from "../../base/problem.ts";
import { attempt, isWithin, shortPath } from "./target.ts";

const MAX_SUGGESTIONS = 20;

/** Undefined if nothing is there. Refuses pipes, sockets and devices: opening one can block, or never end. */
export function inspect(path: string, cwd: string): Stats | undefined {
  let stats: Stats | undefined;
  try {
    stats = statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw fileError(`open ${shortPath(path, cwd)}`, error);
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

export function refuseBinary(start: Buffer, name: string): void {
  if (!start.includes(0)) return;
  const advice = "Use a command such as file, xxd or iconv on it.";
  throw new IcodeError("binary_file", `${name} holds NUL bytes, so it is binary or UTF-16, not UTF-8 text. ${advice}`);
}

/** Says what is in the last folder of the path that does exist, likeliest names first. */
export function notFound(path: string, cwd: string): IcodeError {
  let missing = path;
  let names: string[] | undefined;
  for (; missing !== cwd && isWithin(cwd, missing); missing = dirname(missing)) {
    names = attempt(() => readdirSync(dirname(missing)));
    if (names) break;
  }
  const stem = parse(basename(missing).toLowerCase()).name.slice(0, 4);
  const alike = names?.filter((name) => name.toLowerCase().startsWith(stem)) ?? [];
  const nearby = (alike.length > 0 ? alike : (names ?? []).filter((name) => !name.startsWith(".")))
    .slice(0, MAX_SUGGESTIONS)
    .map((name) => shortPath(join(dirname(missing), name), cwd));
  const hint = nearby.length > 0 ? ` Nearby: ${nearby.join(", ")}.` : "";
  const advice = `Relative paths start at ${cwd}; glob finds a file by name.`;
  return new IcodeError("not_found", `${shortPath(path, cwd)} does not exist.${hint} ${advice}`);
}
