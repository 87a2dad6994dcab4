import { readFileSync, statSync } from "node:fs";
import { limits } from "../../shared/limits.ts";
import { errorCode, fileError } from "../base/problem.ts";
import type { FileFault } from "./phrases.ts";

/** What is wrong with a config file. The message completes "FILE, line N: …". */
export class ConfigFault extends Error {
  readonly line: number | undefined;

  constructor(message: FileFault, line?: number) {
    super(message);
    this.line = line;
  }

  /** For what has been put into words elsewhere: by a schema, the system or the TUI. */
  static quoting(message: string, line?: number): ConfigFault {
    return new ConfigFault(message as FileFault, line);
  }
}

export function locate(path: string, { line, message }: ConfigFault): string {
  return `${path}${line ? `, line ${line}` : ""}: ${message}.`;
}

/** Two names that people would take for one. */
export function sameName(a: string, b: string): boolean {
  return a.trim().normalize().toLowerCase() === b.trim().normalize().toLowerCase();
}

export function readConfigText(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new ConfigFault("it is not a regular file");
    if (stats.size > limits.configFileBytes) throw new ConfigFault("it is larger than the limit of 1 MiB");
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (error instanceof ConfigFault) throw error;
    if (errorCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new ConfigFault("save it as UTF-8");
    throw ConfigFault.quoting(fileError("read it", error).message.replace(/^C(.*)\.$/, "c$1"));
  }
}
