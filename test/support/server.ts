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
    return this.link ? Number(new URL(this.link).port) : 0;
  }

  get token(): string {
    return this.link.split("#token=")[1] ?? "";
  }

  /** On any free port the first time, and on the same one after that. */
  async start(env?: RunOptions["env"]): Promise<void> {
    const { args = [], command } = this.#options;
    this.process = this.box.spawn(["serve", "--port", String(this.port), "--no-open", ...args], { env, command });
    const printedLink = /http:\S+#token=\S+(?=\n)/;
    this.link = printedLink.exec(await this.process.waitFor(printedLink))?.[0] ?? "";
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<Outcome> {
    this.process.child.kill(signal);
    return this.process.exited;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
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
