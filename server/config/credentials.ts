import { existsSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";
import type { Env } from "../base/home.ts";
import type { Secrets } from "../base/secrets.ts";
import { hasPlaceholder, variablesIn } from "./placeholders.ts";

/** The name of a variable, header or parameter that holds a key. */
export const CREDENTIAL = /auth|key|token|secret|cookie|passw/i;

/** Taking `{{HOME}}` or `{{PATH}}` for a secret would mask every path, and keep the variable from commands. */
export function isOrdinary(name: string, value: string): boolean {
  if (/^(https?|all|no)_proxy$/i.test(name)) return !value.includes("@");
  return /^(USER|LOGNAME|LANG|TERM|TZ)$/.test(name) || (isAbsolute(value) && value.split(delimiter).some(existsSync));
}

/** Makes secrets of the keys in the variables or headers that another program is to be given. */
export function registerKeysIn(given: Record<string, string>, env: Env, secrets: Secrets): void {
  for (const [key, text] of Object.entries(given)) {
    const values = variablesIn(text).map((name) => [name, env[name]?.trim() ?? ""] as const);
    const written = CREDENTIAL.test(key) && !hasPlaceholder(text) ? text.replace(/^(Bearer|Basic|token) +/i, "") : "";
    for (const [name, value] of [...values, [key, written]]) if (!isOrdinary(name, value)) secrets.add(value);
  }
}
