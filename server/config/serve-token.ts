import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configHome, type Env } from "../base/home.ts";

export function tokenPath(env: Env): string {
  return join(configHome(env), "serve-token.json");
}

/** The token that `icode serve` keeps, if there is a readable one. */
export function readStoredToken(env: Env): string | undefined {
  try {
    const { token } = JSON.parse(readFileSync(tokenPath(env), "utf8").trim());
    return typeof token === "string" ? token : undefined;
  } catch {
    return undefined;
  }
}
