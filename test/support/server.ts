import type { Api } from "../../shared/api.ts";
import { linkTo } from "../../shared/links.ts";
import type { GuestRole } from "../../shared/protocol.ts";
import { type Outcome, type Running, type RunOptions, type Sandbox, type SandboxOptions, sandbox } from "./sandbox.ts";
import { attach, type SocketViewer, type ViewerOptions } from "./viewer.ts";

export interface ServerOptions extends SandboxOptions {
  /** More arguments for `icode serve`. */
  args?: string[];
  /** What to run in place of the built program. */
  command?: RunOptions["command"];
}

/** The built `icode serve` in a sandbox. Disposing of it stops the server and removes the sandbox. */
export class Server implements AsyncDisposable {
  readonly box: Sandbox;
  /** As printed, with the token. */
  link = "";
  process!: Running;
  readonly #options: ServerOptions;

  constructor(box: Sandbox, options: ServerOptions = {}) {
    this.box = box;
    this.#options = options;
  }

  /** Such as `http://127.0.0.1:40123/`. */
  get url(): string {
    return new URL(".", this.link).href;
  }

  get port(): number {
    const behindProxy = /Listening on \S+:(\d+)/.exec(this.process?.output.stdout ?? "")?.[1];
    return this.link ? Number(behindProxy ?? new URL(this.link).port) : 0;
  }

  get token(): string {
    return this.link.split("#token=")[1] ?? "";
  }

  /** On any free port the first time, and on the same one after that. */
  async start(env?: RunOptions["env"]): Promise<void> {
    const { args = [], command } = this.#options;
    this.process = this.box.spawn(["serve", "--port", String(this.port), "--no-open", ...args], { env, command });
    this.link = linkIn(await this.process.waitFor(/#token=.*stops the server/s));
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<Outcome> {
    this.process.child.kill(signal);
    return this.process.exited;
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal);
    await this.start();
  }

  /** Calls the API, as in `api("POST api/terminals", { kind: "shell" })`. */
  async api(route: string, body?: unknown, token = this.token) {
    const [method, path = ""] = route.split(" ");
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(new URL(path, this.url), { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: JSON.parse((await response.text()) || "null") };
  }

  /** Makes a guest's link, by default to the first terminal. */
  async share(role: GuestRole, more: { terminal?: string; seconds?: number } = {}) {
    const terminal = more.terminal ?? (await this.api("GET api/status")).body.terminals[0].id;
    const { body } = await this.api("POST api/shares", { ...more, terminal, role });
    if (!body.share) throw new Error(body.message);
    const { share, token }: Api["POST api/shares"]["reply"] = body;
    return { ...share, token, link: linkTo(this.url, { terminal, share: share.id, token }) };
  }

  attach(options?: ViewerOptions): Promise<SocketViewer> {
    return attach(this.link, options);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.box[Symbol.asyncDispose]();
  }
}

export async function startServer(options: ServerOptions = {}): Promise<Server> {
  const server = new Server(await sandbox(options), options);
  try {
    await server.start();
  } catch (error) {
    await server[Symbol.asyncDispose]();
    throw error;
  }
  return server;
}

/** The first link with a token in some output. */
export function linkIn(output: string): string {
  return /https?:\S+#token=[\w.~-]+/.exec(output)?.[0] ?? "";
}
