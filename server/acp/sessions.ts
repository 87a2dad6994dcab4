import { isAbsolute } from "node:path";
import type { ListSessionsRequest, ListSessionsResponse, ResumeSessionRequest } from "@agentclientprotocol/sdk";
import pLimit from "p-limit";
import type { ChosenMode } from "../agent/approval/protocol.ts";
import { deleteSaved, savedSessions } from "../agent/editor/saved.ts";
import type { CoreOptions } from "../agent/protocol.ts";
import { IcodeError, toProblem } from "../base/problem.ts";
import { Secrets } from "../base/secrets.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import type { Editor } from "./editor.ts";
import { adoptServers } from "./mcp-servers.ts";
import { EditorSession } from "./session.ts";

const MAX_OPEN = 64;
const PAGE_SESSIONS = 100;

export interface AcpFlags {
  workdir?: string;
  agent?: string;
  approval?: ChosenMode;
  askUserTimeout?: number;
}

type Place = Omit<ResumeSessionRequest, "sessionId">;

/** The sessions that one editor has open, each with a core of its own. */
export class Sessions {
  readonly #flags: AcpFlags;
  readonly #secrets = new Secrets();
  readonly #open = new Map<string, EditorSession>();
  /** A session's lock only keeps other processes out, so here opening, closing and deleting take turns. */
  readonly #inTurn = pLimit(1);

  constructor(flags: AcpFlags) {
    this.#flags = flags;
  }

  find(id: string): EditorSession | undefined {
    return this.#open.get(id);
  }

  get(id: string): EditorSession {
    const session = this.find(id);
    if (session) return session;
    throw new IcodeError(
      "session_not_found",
      `The session ${id.slice(0, 64)} is not open. Load it, or start a new one.`,
    );
  }

  /** With an `id`, a saved session of that directory. One that is open already is opened afresh. */
  open(editor: Editor, place: Place, id?: string): Promise<EditorSession> {
    return this.#inTurn(async () => {
      const { agent, approval, askUserTimeout: askTimeoutSeconds = 0 } = this.#flags;
      const { env } = process;
      const workdir = this.#workdir(place.cwd);
      const folders = (place.additionalDirectories ?? []).map(directory);
      if (id !== undefined) {
        const isSaved = (await savedSessions(env)).some((each) => each.id === id && each.cwd === workdir);
        const known = this.find(id);
        if (known && !isSaved && known.cwd === workdir) return known;
        if (!isSaved)
          throw new IcodeError("session_not_found", `${workdir} has no such session. Pick one of its list.`);
        known?.requireIdle();
        await this.#close(id);
      }
      if (this.#open.size === MAX_OPEN) {
        throw new IcodeError(
          "too_many_sessions",
          `${MAX_OPEN} sessions are open, which is the limit. Close one first.`,
        );
      }
      const { servers: mcpServers, warnings } = adoptServers(place.mcpServers);
      const options: CoreOptions = {
        ...{ frontEnd: "acp", env, secrets: this.#secrets, workdir, approval, mcpServers },
        ...(id === undefined ? { agent } : { session: id }),
        editor: { folders, askTimeoutSeconds, canAsk: Boolean(editor.capabilities.elicitation?.form) },
      };
      const session = await EditorSession.open(editor, options);
      this.#open.set(session.id, session);
      for (const problem of warnings) session.warn(problem);
      return session;
    });
  }

  async list({ cwd, cursor }: ListSessionsRequest): Promise<ListSessionsResponse> {
    const workdir = this.#workdir(cwd);
    if (cursor && !/^\d+$/.test(cursor)) throw new IcodeError("bad_cursor", "That is no cursor. List from the start.");
    const all = (await savedSessions(process.env)).filter((each) => each.cwd === workdir);
    const start = Number(cursor ?? 0);
    const end = start + PAGE_SESSIONS;
    return {
      sessions: all.slice(start, end).map(({ id, title, usedMs }) => ({
        // As the editor spells it, since it may compare the two.
        ...{ sessionId: id, cwd: cwd || workdir, title },
        updatedAt: new Date(usedMs).toISOString(),
      })),
      nextCursor: end < all.length ? String(end) : undefined,
    };
  }

  close(id: string): Promise<void> {
    return this.#inTurn(() => this.#close(id));
  }

  delete(id: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.#close(id);
      await deleteSaved(process.env, id);
    });
  }

  closeAll(): Promise<unknown> {
    return this.#inTurn(() => Promise.all([...this.#open.keys()].map((id) => this.#close(id))));
  }

  async #close(id: string): Promise<void> {
    const session = this.find(id);
    this.#open.delete(id);
    await session?.close();
  }

  #workdir(given: string | null | undefined): string {
    return given ? directory(given) : resolveWorkdir(this.#flags.workdir);
  }
}

function directory(path: string): string {
  if (!isAbsolute(path)) throw new IcodeError("bad_directory", `${path} is a relative path. Give an absolute one.`);
  try {
    return resolveWorkdir(path);
  } catch (error) {
    throw new IcodeError("bad_directory", toProblem(error).message);
  }
}
