import { EventEmitter, once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Up } from "../../server/channel/messages.ts";
import { makePrivateFolder } from "../../server/channel/private-folder.ts";
import { Gate } from "../../server/serve/gate.ts";
import { createHttpServer } from "../../server/serve/http.ts";
import { listen } from "../../server/serve/listen.ts";
import { loadXterm } from "../../server/serve/screen/xterm.ts";
import { acceptSockets } from "../../server/serve/sockets.ts";
import { Terminal } from "../../server/serve/terminal.ts";
import type { Size } from "../../shared/protocol.ts";
import { repository } from "../support/sandbox.ts";
import { attach, type ViewerOptions } from "../support/viewer.ts";
import { waitUntil } from "../support/waiting.ts";

export const token = "0123456789abcdefghijklmnopqrstuv";

/** The test's end of puppet.cjs. */
class Puppet {
  input = "";
  size: Size | undefined;
  runs: { pid: number; args: string[]; env: Record<string, string>; greeting: unknown }[] = [];
  readonly #changes = new EventEmitter();
  #socket: Socket | undefined;

  adopt(socket: Socket) {
    this.#socket = socket;
    createInterface(socket)
      .on("error", () => {})
      .on("line", (line) => {
        const { input = "", size = this.size, started = [] } = JSON.parse(line);
        this.input += input;
        this.size = size;
        this.runs = this.runs.concat(started);
        this.#changes.emit("change");
      });
  }

  do(order: { print?: string; times?: number; up?: Up; exit?: number; stubborn?: boolean }) {
    this.#socket?.write(`${JSON.stringify(order)}\n`);
  }

  until(fits: (puppet: Puppet) => boolean) {
    const show = () => JSON.stringify({ input: this.input.slice(-500), size: this.size });
    return waitUntil(() => fits(this) || undefined, { what: String(fits), changes: this.#changes, show });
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

/** The server's parts in this process, on a real port and a real pty, running a program that the test controls. */
export async function rig(env: Record<string, string> = {}) {
  const folder = makePrivateFolder();
  const puppet = new Puppet();
  const strings = createServer((socket) => puppet.adopt(socket)).listen(join(folder, "strings"));
  await once(strings, "listening");
  const args = [join(import.meta.dirname, "puppet.cjs"), join(folder, "strings")];
  const command = { file: process.execPath, args, cwd: folder, env, secrets: [token] };
  const terminal = new Terminal(command, await loadXterm());
  const gate = new Gate(token, "127.0.0.1");
  const app = createHttpServer(gate, join(repository, "dist/web"));
  const closeSockets = acceptSockets(app.server, gate, terminal);
  const { port } = await listen(app, "127.0.0.1", 0);
  await terminal.start();
  await puppet.until(({ runs }) => runs.length === 1);
  const link = `http://127.0.0.1:${port}/#token=${token}`;
  return {
    port,
    link,
    puppet,
    terminal,
    attach: (options?: ViewerOptions) => attach(link, options),
    async [Symbol.asyncDispose]() {
      await Promise.all([closeSockets(), terminal.stop(), app.close()]);
      strings.close();
      rmSync(folder, { recursive: true });
    },
  };
}
