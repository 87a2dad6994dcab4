import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { limits } from "../../shared/limits.ts";
import { writeAtomically } from "../base/files.ts";
import { errorCode, fileError, IcodeError } from "../base/problem.ts";
import { ConfigFault, readConfigText, sameName } from "./config-file.ts";

export function readIfThere(path: string): string | undefined {
  return existsSync(path) ? readConfigText(path) : undefined;
}

/** Writes a private file, or with no `text` removes it, provided that it still holds `expected`. A link is written through. */
export function replaceFile(path: string, expected: string | undefined, text: string | undefined): void {
  if (readIfThere(path) !== expected) {
    throw new IcodeError("file_changed", `${path} has changed since it was read, and was left as it is.`);
  }
  if (text === undefined) rmSync(path, { force: true });
  else if (Buffer.byteLength(text) > limits.configFileBytes) throw new ConfigFault("it would pass the limit of 1 MiB");
  else writeAtomically(expected === undefined ? path : realpathSync(path), text, { mode: 0o600 });
}

/** The YAML files of a folder that are not hidden, in the order of their names. */
export function yamlFilesIn(folder: string): { path: string; stem: string }[] {
  let files: string[] = [];
  try {
    files = readdirSync(folder).sort();
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw fileError(`read ${folder}`, error);
  }
  return files.flatMap((file) => {
    const stem = /^([^.].*)\.ya?ml$/i.exec(file)?.[1];
    return stem ? [{ path: join(folder, file), stem }] : [];
  });
}

/** `wanted`, or else the first of `wanted` + `joint` + 2, 3 and so on that is not taken. */
export function freeName(wanted: string, taken: readonly string[], joint: string): string {
  let name = wanted;
  for (let n = 2; taken.some((other) => sameName(other, name)); n++) name = `${wanted}${joint}${n}`;
  return name;
}
