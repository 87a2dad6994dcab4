import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { limits } from "../../shared/limits.ts";
import type { ServerText } from "../../shared/server-phrases.ts";
import { writeAtomically } from "../base/files.ts";
import { configHome, type Env } from "../base/home.ts";
import { parseJson } from "../base/json.ts";
import { attempt, errorCode, fileError, IcodeError } from "../base/problem.ts";

const VERSION = 1;
const TOKEN_BYTES = 32;
const OWNER_ONLY = 0o600;
// Characters that survive a link's fragment and a header unchanged.
const USABLE = /^[\w.~-]{1,512}$/;
const MIN_LENGTH = 16;
const MIN_DISTINCT_CHARACTERS = 6;

/** The token that `icode serve` keeps, if there is a readable one. */
export function readStoredToken(env: Env): string | undefined {
  return attempt(() => readTokenFile(tokenPath(env)));
}

/** The owner's token: `ICODE_SERVE_TOKEN`, or else the stored one, which is made on first use. */
export function loadServeToken(env: Env): string {
  const chosen = env.ICODE_SERVE_TOKEN?.trim();
  if (chosen) {
    const fault = findFault(chosen);
    if (!fault) return chosen;
    const advice = "Make one with `openssl rand -hex 32`, or unset it and icode will keep its own.";
    throw new IcodeError("bad_token", `ICODE_SERVE_TOKEN ${fault}. ${advice}`);
  }
  return withTokenFile(env, (path) => {
    const stored = readTokenFile(path);
    if (stored && statSync(path).mode & 0o077) chmodSync(path, OWNER_ONLY);
    return stored ?? storeNewToken(path);
  });
}

/** Throws what would stop `icode serve`. It makes no token. */
export function checkServeToken(env: Env): void {
  if (env.ICODE_SERVE_TOKEN?.trim() || existsSync(tokenPath(env))) loadServeToken(env);
}

/** Stores a new token in place of the old, and gives it. */
export function replaceServeToken(env: Env): string {
  if (!env.ICODE_SERVE_TOKEN?.trim()) return withTokenFile(env, storeNewToken);
  const advice = "Revoke any drive links, give the variable a new value and start the server again.";
  throw new IcodeError(
    "fixed_token",
    `The token comes from ICODE_SERVE_TOKEN, so icode cannot replace it. ${advice}` satisfies ServerText,
  );
}

export function newToken(): string {
  // The global, because importing node:crypto would slow the start of every command that only reads the token.
  return Buffer.from(crypto.getRandomValues(new Uint8Array(TOKEN_BYTES))).toString("base64url");
}

function storeNewToken(path: string): string {
  const token = newToken();
  writeAtomically(path, `${JSON.stringify({ version: VERSION, token })}\n`, { mode: OWNER_ONLY });
  return token;
}

function withTokenFile(env: Env, use: (path: string) => string): string {
  const path = tokenPath(env);
  try {
    return use(path);
  } catch (error) {
    if (errorCode(error) === "bad_token_file") throw error;
    const { code, message, detail } = fileError(`keep the token in ${path}`, error);
    throw new IcodeError(code, `${message} Or set ICODE_HOME to a folder that you can write to.`, detail);
  }
}

function tokenPath(env: Env): string {
  return join(configHome(env), "serve-token.json");
}

function findFault(token: string): string | undefined {
  if (!USABLE.test(token)) return "must be at most 512 letters, digits and . _ ~ - to fit in a link";
  if (token.length >= MIN_LENGTH && new Set(token).size >= MIN_DISTINCT_CHARACTERS) return undefined;
  return `is too easy to guess: it needs at least ${MIN_LENGTH} characters, ${MIN_DISTINCT_CHARACTERS} of them different`;
}

function readTokenFile(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const readable = stats.isFile() && stats.size <= limits.configFileBytes;
  const { version, token } = Object(readable && parseJson(readFileSync(path, "utf8").trim()));
  if (version === VERSION && typeof token === "string" && !findFault(token)) return token;
  const fault =
    Number(version) > VERSION ? "was written by a newer icode. Upgrade, or delete it" : "is damaged. Delete it";
  throw new IcodeError("bad_token_file", `${path} ${fault} to get a new token; older links will then stop working.`);
}
