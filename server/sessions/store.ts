import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import * as z from "zod";
import { configHome, type Env } from "../base/home.ts";
import { paced } from "../base/paced.ts";
import { attempt, errorCode, fileError, IcodeError } from "../base/problem.ts";
import { readStored, saveStored } from "../base/stored.ts";
import { expandHome } from "../base/tilde.ts";
import type { Settings } from "../config/settings.ts";
import { type Header, headerSchema } from "./entries.ts";
import { readLog } from "./parse.ts";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const SHORT_ID_LENGTH = 12;
const INDEX_VERSION = 1;

/** What is needed to find and list a session without reading its log. */
const indexSchema = z.object({
  version: z.literal(INDEX_VERSION),
  cwd: z.string(),
  /** The start of the first prompt, what a model made of it, and what the user chose. The last that is set shows. */
  opening: z.string().optional(),
  autoTitle: z.string().optional(),
  customTitle: z.string().optional(),
  turns: z.number().optional(),
  /** Where it was last given a prompt. */
  frontEnd: headerSchema.shape.frontEnd.optional(),
  /** The size of its folder without the log, when it was last closed. */
  otherBytes: z.number().optional(),
});
export type Index = Omit<z.infer<typeof indexSchema>, "version">;

export function titleIn({ customTitle, autoTitle, opening }: Partial<Index>): string {
  return customTitle || autoTitle || opening || "";
}

export function shortId(id: string): string {
  return digits(id).slice(0, SHORT_ID_LENGTH);
}

function digits(id: string): string {
  return id.trim().toLowerCase().replaceAll("-", "");
}

export function userSessions(env: Env, settings: Settings): SessionStore {
  const root = expandHome(settings["storage.session_root_dir"] ?? "", env);
  return new SessionStore(resolve(configHome(env), root, "sessions"));
}

/** Where sessions lie on disk, and how they are found. */
export class SessionStore {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  folder(id: string): string {
    return join(this.root, id);
  }

  logPath(id: string): string {
    return this.#file(id, "log.jsonl");
  }

  /** Its prompts as plain text, for searching. */
  promptsPath(id: string): string {
    return this.#file(id, "prompts.txt");
  }

  ids(): string[] {
    try {
      return readdirSync(this.root).filter((name) => UUID.test(name));
    } catch (error) {
      if (errorCode(error) === "ENOENT") return [];
      throw fileError(`list ${this.root}`, error);
    }
  }

  /** Undefined if it is missing or damaged, and opening the session writes it again. Throws if it is a newer icode's. */
  loadIndex(id: string): Index | undefined {
    // Compiling the schema would cost more than the first screenful of a list.
    return indexSchema.safeParse(readStored(this.#indexPath(id), INDEX_VERSION), { jitless: true }).data;
  }

  /** The same for a list, which one session must not fail. */
  readIndex(id: string): Index | undefined {
    return attempt(() => this.loadIndex(id));
  }

  /** What is not given stays as it is. */
  writeIndex(id: string, cwd: string, more: Partial<Index> = {}): void {
    saveStored(this.#indexPath(id), { ...this.loadIndex(id), ...more, version: INDEX_VERSION, cwd });
  }

  /** Undefined if it cannot be read. */
  readHeader(id: string): Header | undefined {
    return attempt(() => readLog(this.logPath(id), ({ header }) => header));
  }

  /** Undefined if it has no log. */
  logFacts(id: string): { usedMs: number; bytes: number } | undefined {
    const stats = attempt(() => statSync(this.logPath(id)));
    return stats?.isFile() ? { usedMs: stats.mtimeMs, bytes: stats.size } : undefined;
  }

  /** The full id for an id or a short id, in any letter case, with or without hyphens. */
  find(typed: string): string {
    const wanted = digits(typed);
    const id = this.ids().find((each) => digits(each) === wanted || shortId(each) === wanted);
    if (id && existsSync(this.logPath(id))) return id;
    throw new IcodeError(
      "session_not_found",
      `There is no session ${typed}. Run \`icode sessions list\` to see the ids.`,
    );
  }

  /** The session that was written to last, of those that `fits` takes. Damaged ones and workflows' are passed over. */
  async newest(fits: (id: string) => boolean): Promise<string | undefined> {
    const isChat = (id: string): boolean => (this.readHeader(id)?.frontEnd ?? "workflow") !== "workflow";
    const all: { id: string; usedMs: number }[] = [];
    await paced(this.ids(), (id) => all.push({ id, usedMs: this.logFacts(id)?.usedMs ?? 0 }));
    return all.sort((a, b) => b.usedMs - a.usedMs).find(({ id, usedMs }) => usedMs && fits(id) && isChat(id))?.id;
  }

  /** The newest of this directory. */
  async latest(cwd: string): Promise<string> {
    const found = await this.newest((id) => (this.readIndex(id) ?? this.readHeader(id))?.cwd === cwd);
    if (found) return found;
    throw new IcodeError("session_not_found", `There is no session to continue in ${cwd}. Run \`icode\` to start one.`);
  }

  /** A list asks for thousands, and `join` would tidy each. */
  #file(id: string, name: string): string {
    return [this.root, id, name].join(sep);
  }

  #indexPath(id: string): string {
    return this.#file(id, "index.json");
  }
}
