import { readFileSync } from "node:fs";
import { writeAtomically } from "./files.ts";
import { isRecord, parseJson } from "./json.ts";
import { errorCode, fileError, IcodeError } from "./problem.ts";

/** What a later release has stored must be neither misread nor taken for damage and replaced. */
export function refuseNewer(path: string, content: unknown, version: number): void {
  if (!isRecord(content) || !(Number(content.version) > version)) return;
  throw new IcodeError("newer_format", `${path} was written by a newer icode. Upgrade icode to use it.`);
}

/** One of icode's own JSON files. Undefined if there is none, and empty if it is damaged. Throws if it is newer. */
export function readStored(path: string, version: number): Record<string, unknown> | undefined {
  let content: unknown;
  try {
    content = parseJson(readFileSync(path, "utf8").trim());
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw fileError(`read ${path}`, error);
  }
  refuseNewer(path, content, version);
  return isRecord(content) ? content : {};
}

/** Replaces such a file, which only its owner may read. Read it first, unless it is known to be this release's. Buffers are its JSON. */
export function saveStored<Content extends { version: number }>(
  path: string,
  content: Content | Buffer[],
  { action = `save ${path}`, indent }: { action?: string; indent?: number } = {},
): void {
  try {
    writeAtomically(path, Array.isArray(content) ? content : `${JSON.stringify(content, undefined, indent)}\n`, {
      mode: 0o600,
    });
  } catch (error) {
    throw fileError(action, error);
  }
}
