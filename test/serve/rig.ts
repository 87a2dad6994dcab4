import { EventEmitter, once } from "node:events";
import { readFileSync, realpathSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Problem } from "../../server/base/problem.ts";
import { type Down, SCOPE_OSC, type Up } from "../../server/channel/messages.ts";
import { makePrivateFolder } from "../../server/channel/private-folder.ts";
import { addApi } from "../../server/serve/api.ts";
import { Gate } from "../../server/serve/gate.ts";
import { createHttpServer } from "../../server/serve/http.ts";
import { Keys } from "../../server/serve/keys.ts";
import { listen } from "../../server/serve/listen.ts";
import { loadXterm } from "../../server/serve/screen/xterm.ts";
import { acceptSockets } from "../../server/serve/sockets.ts";
import { makeStateFolder } from "../../server/serve/state-folder.ts";
import { Terminals } from "../../server/serve/terminals.ts";
import { linkTo } from "../../shared/links.ts";
import type { GuestRole, Size } from "../../shared/protocol.ts";
import { repository } from "../support/sandbox.ts";
import { attach, type ViewerOptions } from "../support/viewer.ts";
import { waitUntil } from "../support/waiting.ts";

export const token = "0123456789abcdefghijklmnopqrstuv";

type Heard<Type> = Extract<Down, { type: Type }>;

/** The test's end of one terminal's puppet.cjs. */
class Puppet {
  input = "";
  size: Size | undefined;
  runs: { pid: number; cwd: string; env: Record<string, string>; greeting: Heard<"greeting"> }[] = [];
  /** What came down the channel after the greeting. The puppet sends receipts by itself, unless it is `deaf`. */
  down: Down[] = [];
  session = "s1";
  readonly #changes = new EventEmitter();
  #socket: Socket | undefined;

  hear(socket: Socket, { input = "", size = this.size, started = [], down = [] }) {
    this.#socket = socket;
    this.input += input;
    this.size = size;
    this.runs = this.runs.concat(started);
    this.down = this.down.concat(down);
    this.#changes.emit("change");
  }

  do(order: { print?: string; times?: number; up?: Up; exit?: number; stubborn?: boolean; deaf?: boolean }) {
    this.#socket?.write(`${JSON.stringify(order)}\n`);
  }

  status(more: Partial<Extract<Up, { type: "status" }>> = {}) {
    const usual = { sessionId: this.session, resumable: true, title: "", cwd: "/project", state: "idle" } as const;
    this.do({ up: { type: "status", ...usual, ...more } });
  }

  /** Says, as output, which session the screen shows. */
  mark(session: string) {
    return `\x1b]${SCOPE_OSC};${this.runs.at(-1)?.greeting.scopeKey};${session}\x07`;
  }

  /** Goes to a session as the TUI does, or with "" to a private screen. From then on, only frames are drawn. */
  show(session: string, text: string, title = "") {
    this.session = session || this.session;
    if (session) this.status({ title });
    this.do({ print: `${this.mark("")}\x1b[?1047h\x1b[?2026h\x1b[2J\x1b[H${text}\x1b[?2026l${this.mark(session)}` });
  }

  frame(text: string) {
    this.do({ print: `\x1b[?2026h${text}\x1b[?2026l` });
  }

  until(fits: (puppet: Puppet) => boolean) {
    const show = () => JSON.stringify({ input: this.input.slice(-500), size: this.size, down: this.down.slice(-3) });
    return waitUntil(() => fits(this) || undefined, { what: String(fits), changes: this.#changes, show });
  }

  all<Type extends Down["type"]>(type: Type) {
    return this.down.filter((message) => message.type === type) as (Down & { type: Type })[];
  }

  /** Resolves with all input so far. */
  async typed(ending: string) {
    await this.until(({ input }) => input.endsWith(ending));
    return this.input;
  }

  sized({ cols, rows }: Size) {
    return this.until(({ size }) => size?.cols === cols && size.rows === rows);
  }
}

export interface RigOptions {
  /** The folder of an earlier rig that was stopped, to start again from what it saved. */
  folder?: string;
  /** Where the server is started. The default is `folder`. */
  cwd?: string;
}

/** The server's parts in this process, on a real port and real ptys, running programs that the test controls. */
export async function rig(extraEnv: Record<string, string> = {}, options: RigOptions = {}) {
  const { folder = realpathSync(makePrivateFolder()), cwd = folder } = options;
  const env = { HOME: folder, PATH: process.env.PATH, SHELL: "/bin/bash", ICODE_SERVE_TOKEN: token, ...extraEnv };
  const puppets = new Map<string, Puppet>();
  const puppetOf = (id: string) => puppets.get(id) ?? (puppets.set(id, new Puppet()).get(id) as Puppet);
  const strings = createServer((socket) => {
    let puppet: Puppet;
    const lines = createInterface(socket).on("error", () => {});
    lines.on("line", (line) => {
      const event = JSON.parse(line);
      puppet ??= puppetOf(basename(dirname(event.started.greeting.desk)));
      puppet.hear(socket, event);
    });
  }).listen(join(folder, "strings"));
  await once(strings, "listening");

  const state = makeStateFolder(env);
  const keys = new Keys(env);
  const warnings: Problem[] = [];
  const terminals = new Terminals({
    folder: state,
    tui: { file: process.execPath, args: [join(import.meta.dirname, "puppet.cjs"), join(folder, "strings")] },
    cwd,
    env,
    secrets: [token],
    createXterm: await loadXterm(),
    audit: keys.audit,
    closed: (id) => keys.shares.revoke(({ terminal }) => terminal === id),
    addressOf: (terminal) => linkTo(url, { terminal }),
    warn: (problem) => warnings.push(problem),
  });
  keys.on("made", (made) => terminals.mask(made));
  const gate = new Gate(token, keys.shares, { host: "127.0.0.1" });
  const app = createHttpServer(gate, join(repository, "dist/web"));
  const status = () => ({ version: "0", pid: process.pid, reach: { url }, terminals: terminals.list() });
  addApi(app, { terminals, keys, status, stop() {} });
  const closeSockets = acceptSockets(app.server, gate, terminals);
  const { port } = await listen(app, "127.0.0.1", 0);
  const url = `http://127.0.0.1:${port}/`;
  const link = linkTo(url, { token });
  const { id } = await terminals.start();
  const puppet = puppetOf(id);
  await puppet.until(({ runs }) => runs.length === 1);

  /** A guest's link, by default to the first terminal, and for the session that its puppet last showed. */
  const share = (role: GuestRole, { terminal = id, seconds }: { terminal?: string; seconds?: number } = {}) => {
    const made = keys.share({ terminal, role, seconds, sessionId: puppets.get(terminal)?.session });
    return {
      ...made.share,
      token: made.token,
      link: linkTo(url, { terminal, share: made.share.id, token: made.token }),
    };
  };
  let stopped: Promise<unknown> | undefined;
  const stop = () => {
    stopped ??= Promise.all([closeSockets(), terminals.stop(), app.close()]).then(() => strings.close());
    return stopped;
  };
  return {
    ...{ port, link, folder, state, id, puppet, puppetOf, terminals, gate, warnings, share, stop },
    revoke: (share: string) => keys.revoke(share),
    attach: (options?: ViewerOptions) => attach(link, options),
    guest: (role: GuestRole, options: ViewerOptions = {}) => attach(share(role, options).link, options),
    audited: () =>
      readFileSync(join(state, "audit.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    async [Symbol.asyncDispose]() {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
