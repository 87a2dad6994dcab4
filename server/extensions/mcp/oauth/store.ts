import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { StoredOAuthClientInformation, StoredOAuthTokens } from "@modelcontextprotocol/client";
import { digest } from "../../../base/digest.ts";
import { configHome, type Env } from "../../../base/home.ts";
import { parseJson } from "../../../base/json.ts";
import { attempt } from "../../../base/problem.ts";
import type { Secrets } from "../../../base/secrets.ts";
import { readStored, saveStored } from "../../../base/stored.ts";
import type { Surroundings } from "../settings.ts";

const VERSION = 1;

const folderOf = (env: Env): string => join(configHome(env), "mcp-tokens");
const contentOf = (path: string): unknown => parseJson(attempt(() => readFileSync(path, "utf8")) ?? "");

export interface Grant {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  /** Where the browser came back to. The client is registered for it. */
  port?: number;
  /** What the server has asked for since, which the next sign-in adds. */
  scope?: string;
}

/** The sign-in for one address, and for no other. It is read at each use, since another icode may have renewed it. */
export class GrantStore {
  readonly #path: string;
  readonly #around: Surroundings;

  constructor(url: string, around: Surroundings) {
    const name = digest(url).slice(0, 32);
    [this.#path, this.#around] = [join(folderOf(around.env), `${name}.json`), around];
  }

  /** A damaged file is as good as none: signing in again replaces it. */
  read(): Grant {
    return hidden(readStored(this.#path, VERSION) ?? {}, this.#around.secrets);
  }

  change(changes: Grant): void {
    const grant = { ...this.read(), ...hidden(changes, this.#around.secrets), version: VERSION };
    saveStored(this.#path, grant, { action: `save the sign-in in ${this.#path}` });
  }

  /** Says whether there was one. */
  remove(): boolean {
    const existed = existsSync(this.#path);
    rmSync(this.#path, { force: true });
    return existed;
  }
}

function hidden(grant: Grant, secrets: Secrets): Grant {
  const { tokens, client } = grant;
  for (const value of [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret]) {
    if (typeof value === "string") secrets.add(value);
  }
  return grant;
}

/** Makes secrets of every saved token, also of those whose server never connects. */
export function registerTokens({ env, secrets }: Omit<Surroundings, "cwd">): void {
  for (const name of attempt(() => readdirSync(folderOf(env))) ?? [])
    hidden(Object(contentOf(join(folderOf(env), name))), secrets);
}
