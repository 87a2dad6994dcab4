import { homedir } from "node:os";
import { join, resolve } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

export function userHome(env: Env): string {
  return env.HOME || homedir();
}

/** The folder that holds profiles, sessions and the server's token. */
export function configHome(env: Env): string {
  return env.ICODE_HOME ? resolve(env.ICODE_HOME) : join(userHome(env), ".icode");
}
