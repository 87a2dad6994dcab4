import { existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { limits } from "../../../../shared/limits.ts";
import { writeAtomically } from "../../../base/files.ts";
import { isRecord, parseJson } from "../../../base/json.ts";
import { claimFolder } from "../../../base/lock.ts";
import { errorText, fileError } from "../../../base/problem.ts";
import { readConfigText } from "../../../config/config-file.ts";
import type { JsonObject, Storage } from "../api.d.ts";
import { ToolError } from "../tool-error.ts";

const LOCK_WAIT_MS = 5000;
const MAX_NAME_CHARS = 100;

/** A name that stays in its folder, and is neither hidden nor taken for a lock. */
const tidy = (name: string): string =>
  String(name)
    .replace(/[^\p{L}\p{N}_.-]|^\./gu, "_")
    .slice(0, MAX_NAME_CHARS) || "_";

export function storageFor({ id, cwd, home }: { id: string; cwd: string; home: string }): Storage {
  /** Trust does not cover these files, so a link that came with the project must not lead a read or a write astray. */
  function inProject(...parts: string[]): string {
    return [".icode", ...parts].reduce((folder, part) => {
      const path = join(folder, part);
      if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
        throw new ToolError(`${path} is a link. Remove it.`);
      return path;
    }, cwd);
  }
  const state = (name = "state"): string => inProject("state", id, `${tidy(name)}.json`);
  const artifact = (name: string): string => inProject("state", id, "artifacts", tidy(name));
  const config = (scope = "project"): string =>
    scope === "global" ? join(home, "extensions", `${id}.json`) : inProject("extensions", `${id}.json`);
  const change = (path: string, make: () => JsonObject): void => locked(dirname(path), () => save(path, make()));

  return {
    loadState: (name) => load(state(name)),
    saveState: (data, name) => change(state(name), () => data),
    updateState: (update, name) => change(state(name), () => update(load(state(name)))),
    loadConfig: (scope) => load(config(scope)),
    saveConfig: (data, scope) => save(config(scope), data, scope === "global" ? 0o600 : undefined),
    saveArtifact(name, text): string {
      write(artifact(name), text);
      return artifact(name);
    },
    loadArtifact: (name, maxChars) =>
      existsSync(artifact(name)) ? readFileSync(artifact(name), "utf8").slice(0, maxChars).toWellFormed() : undefined,
  };
}

/** A file that cannot be read is never taken for an empty one, which the next save would make it. */
function load(path: string): JsonObject {
  try {
    const data = parseJson((existsSync(path) && readConfigText(path).trim()) || "{}");
    if (isRecord(data)) return data;
    throw new Error("it must hold one JSON object");
  } catch (error) {
    throw new ToolError(`${path} cannot be used: ${errorText(error)}. Mend it or remove it.`);
  }
}

function save(path: string, data: JsonObject, mode?: number): void {
  if (!isRecord(data) || data instanceof Promise) throw new TypeError("State and config must be plain objects.");
  const text = `${JSON.stringify(data, null, 2)}\n`;
  if (Buffer.byteLength(text) > limits.configFileBytes)
    throw new ToolError(`${path} would pass the limit of 1 MiB, and is unchanged.`);
  write(path, text, mode);
}

function write(path: string, text: string, mode = 0o666): void {
  try {
    writeAtomically(path, text, { mode });
  } catch (error) {
    throw new ToolError(fileError(`save ${path}`, error).message);
  }
}

function locked(folder: string, work: () => void): void {
  mkdirSync(folder, { recursive: true });
  const untilMs = performance.now() + LOCK_WAIT_MS;
  let claim = claimFolder(folder);
  while ("holder" in claim) {
    if (performance.now() > untilMs) throw new ToolError(`Process ${claim.holder} is holding ${folder}. Try again.`);
    // Two that collide both step back, so each waits for a different time.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 20);
    claim = claimFolder(folder);
  }
  try {
    work();
  } finally {
    claim.release();
  }
}
