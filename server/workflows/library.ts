import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import type { Env } from "../base/home.ts";
import { attempt, fileError, IcodeError } from "../base/problem.ts";
import { loadSettings, type Settings } from "../config/settings.ts";
import { SessionStore, shortId, userSessions } from "../sessions/store.ts";
import type { Ending } from "./events.ts";
import { RunRecord, readJson, VERSION, writeJson } from "./records.ts";
import type { Location } from "./source.ts";

const sessionSchema = z.object({
  version: z.literal(VERSION),
  id: z.uuid(),
  cwd: z.string(),
  title: z.string(),
  usedMs: z.number(),
  workflow: z.object({
    id: z.string(),
    origin: z.enum(["workdir", "global", "builtin"]),
    path: z.string(),
    entry: z.string(),
  }),
});

/** The runs of one workflow in one directory. */
export type WorkflowSession = z.infer<typeof sessionSchema>;

export interface RunSummary {
  id: string;
  startedMs: number;
  /** Unset while it is going on. */
  outcome?: Ending["outcome"];
}

/** A built-in workflow moves with each installation of icode. */
export function isSameWorkflow(a: Location, b: Location): boolean {
  return a.id === b.id && (a.origin === "builtin" ? b.origin === "builtin" : dirname(a.path) === dirname(b.path));
}

const isNamed = (id: string, typed: string): boolean =>
  [id.replaceAll("-", ""), shortId(id)].includes(typed.trim().toLowerCase().replaceAll("-", ""));

/** Where workflow sessions lie on disk: beside the chats, and apart from them. */
export class Library {
  readonly #store: SessionStore;

  constructor(env: Env, settings: Settings) {
    this.#store = new SessionStore(join(dirname(userSessions(env, settings).root), "workflow-sessions"));
  }

  /** The latest first. One that is damaged does not hide the others. */
  sessions(): WorkflowSession[] {
    const all = this.#store.ids().flatMap((id) => attempt(() => this.#read(id)) ?? []);
    return all.sort((a, b) => b.usedMs - a.usedMs);
  }

  /** By its id or short id. */
  session(typed: string): WorkflowSession {
    const id = this.#store.ids().find((each) => isNamed(each, typed));
    if (id) return this.#read(id);
    throw new IcodeError("session_not_found", `There is no workflow session ${typed}. Check the id, or leave -s out.`);
  }

  /** Saves a session as it is about to be used, making it if it has no id. */
  use({
    id = randomUUID(),
    cwd,
    title,
    workflow,
  }: Pick<WorkflowSession, "cwd" | "title" | "workflow"> & { id?: string }): WorkflowSession {
    const session = sessionSchema.parse({ version: VERSION, id, cwd, title, usedMs: Date.now(), workflow });
    writeJson(this.#file(id), session);
    return session;
  }

  remove(id: string): void {
    if (this.runs(id).some(({ outcome }) => !outcome))
      throw new IcodeError("run_in_use", "A run of this session is going on. Let it finish, or cancel it.");
    try {
      rmSync(this.#store.folder(id), { recursive: true, force: true });
    } catch (error) {
      throw fileError(`delete ${this.#store.folder(id)}`, error);
    }
  }

  runsFolder(sessionId: string): string {
    return join(this.#store.folder(sessionId), "workflows");
  }

  record(sessionId: string, runId: string): RunRecord {
    return new RunRecord(join(this.runsFolder(sessionId), basename(runId)));
  }

  /** Oldest first. */
  runs(sessionId: string): RunSummary[] {
    const summaries = this.#runIds(sessionId).flatMap((id) => {
      const record = this.record(sessionId, id);
      return attempt(() => ({ id, startedMs: record.header.startedMs, outcome: record.outcome() })) ?? [];
    });
    return summaries.sort((a, b) => a.startedMs - b.startedMs);
  }

  /** By its id or short id. A session's stands for its latest run. */
  findRun(typed: string): { session: WorkflowSession; record: RunRecord } {
    for (const id of this.#store.ids()) {
      const runId = isNamed(id, typed)
        ? this.runs(id).at(-1)?.id
        : this.#runIds(id).find((each) => isNamed(each, typed));
      if (runId) return { session: this.#read(id), record: this.record(id, runId) };
    }
    throw new IcodeError("run_not_found", `There is no run ${typed}. Run \`icode workflow runs\` to see the ids.`);
  }

  #runIds(sessionId: string): string[] {
    return existsSync(this.runsFolder(sessionId)) ? readdirSync(this.runsFolder(sessionId)) : [];
  }

  #file(id: string): string {
    return join(this.#store.folder(id), "session.json");
  }

  #read(id: string): WorkflowSession {
    return readJson(this.#file(id), sessionSchema);
  }
}

export async function openLibrary(env: Env): Promise<Library> {
  return new Library(env, (await loadSettings(env)).settings);
}
