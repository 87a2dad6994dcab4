import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { configHome, type Env } from "../base/home.ts";
import { fileError, IcodeError } from "../base/problem.ts";

/** Where the server keeps its terminals, links, logs and control socket. */
export function stateFolder(env: Env): string {
  return join(configHome(env), "serve");
}

/** Whoever can enter this folder can command the server, so it is made private again at each start. */
export function makeStateFolder(env: Env): string {
  const folder = stateFolder(env);
  inStateFolder(folder, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  });
  return folder;
}

/** Explains a failure of `write`. */
export function inStateFolder<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const { code, message, detail } = fileError(`keep the server's files in ${folder}`, error);
    throw new IcodeError(code, `${message} Or set ICODE_HOME to a folder that you can write to.`, detail);
  }
}
