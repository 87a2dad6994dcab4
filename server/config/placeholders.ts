import type { Env } from "../base/home.ts";
import { IcodeError } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";

const PLACEHOLDER = /\{\{\s*(?:([A-Za-z_]\w*)\s*\}\}|!(.+?)\}\}(?!\}))/g;
// Long enough to unlock a password manager.
const COMMAND_TIMEOUT_MS = 60_000;

/** The names in the `{{NAME}}`s of a text. */
export function variablesIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
}

export function hasPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

type Outputs = Map<string, { text: string; fetchedAt: number }>;
// Shared by every connection of one program, so that a password manager asks once and not once for each.
const outputsBySecrets = new WeakMap<Secrets, Outputs>();

/** Fills in `{{NAME}}` and `{{!command}}`. Whatever it fills in becomes a secret. */
export class Placeholders {
  readonly #env: Env;
  readonly #secrets: Secrets;
  readonly #ttlMs: number;
  readonly #outputs: Outputs;
  /** The commands whose output this one has filled in. */
  readonly #used = new Set<string>();

  constructor(env: Env, secrets: Secrets, ttlSeconds = 3600) {
    this.#env = env;
    this.#secrets = secrets;
    this.#ttlMs = ttlSeconds * 1000;
    this.#outputs = outputsBySecrets.get(secrets) ?? new Map();
    outputsBySecrets.set(secrets, this.#outputs);
  }

  /** Fills in every text within a JSON value. */
  async fillAll(value: unknown, owner: string, signal: AbortSignal): Promise<unknown> {
    if (typeof value === "string") return this.fill(value, owner, signal);
    if (typeof value !== "object" || !value) return value;
    const filled: [string, unknown][] = [];
    for (const [key, each] of Object.entries(value)) filled.push([key, await this.fillAll(each, owner, signal)]);
    return Array.isArray(value) ? filled.map(([, each]) => each) : Object.fromEntries(filled);
  }

  /** `owner` names where the text is from, as in `api_key of the model profile "Work"`. */
  async fill(text: string, owner: string, signal: AbortSignal): Promise<string> {
    const values: string[] = [];
    for (const [, name, command = ""] of text.matchAll(PLACEHOLDER)) {
      const value = name ? this.#variable(name, owner) : await this.outputOf(command, owner, signal);
      this.#secrets.add(value);
      values.push(value);
    }
    return text.replace(PLACEHOLDER, () => values.shift() ?? "");
  }

  /** Has each command run again when it is next needed. Says whether there was any. */
  forgetOutputs(): boolean {
    for (const command of this.#used) this.#outputs.delete(command);
    return this.#used.size > 0;
  }

  #variable(name: string, owner: string): string {
    const value = this.#env[name]?.trim();
    if (value) return value;
    throw new IcodeError("variable_unset", `${name} is not set, and ${owner} needs it. Set it and restart icode.`);
  }

  async outputOf(command: string, owner: string, signal: AbortSignal): Promise<string> {
    const cached = this.#outputs.get(command);
    this.#used.add(command);
    // By the wall clock, which goes on while the machine sleeps.
    if (cached && Date.now() - cached.fetchedAt < this.#ttlMs) return cached.text;
    const output = await new Promise<string>((resolve, reject) => {
      // Not in the project, whose files could decide what the command does.
      const options = { env: this.#env, cwd: this.#env.HOME, signal, timeout: COMMAND_TIMEOUT_MS };
      process
        .getBuiltinModule("node:child_process")
        .exec(command, options, (error, stdout, stderr) => {
          if (!error && stdout.trim()) return resolve(stdout.trim());
          const what = !error ? "printed nothing" : error.killed ? "took too long" : "failed";
          const detail = this.#secrets.mask(stderr.trim()).slice(0, 500);
          const message = `The command in ${owner} ${what}. Try it in a shell.`;
          reject(new IcodeError("key_command_failed", message, detail || undefined));
        })
        .stdin?.end();
    });
    this.#outputs.set(command, { text: output, fetchedAt: Date.now() });
    return output;
  }
}
