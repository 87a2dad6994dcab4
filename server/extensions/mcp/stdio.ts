import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { waitAtMost } from "../../base/abort.ts";
import { readLines } from "../../base/lines.ts";
import { letKeysIn } from "../../base/paced.ts";
import { attempt, errorText, IcodeError } from "../../base/problem.ts";
import type { Secrets } from "../../base/secrets.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { ProcessGroup } from "../../tools/shell/process-groups.ts";
import { guard } from "../../tools/shell/warden.ts";
import { requireOwnCode } from "../launchers.ts";
import type { Diary } from "./diary.ts";
import { type Surroundings, titleOf } from "./settings.ts";
import { MAX_MESSAGE_BYTES, tooLarge, type Wire } from "./wire.ts";

const KEPT_STDERR_CHARS = 2000;
// Many servers print a banner or a stray line. This many with no message among them is no MCP server.
const MAX_STRAY_LINES = 1000;
// For a server to leave by itself once its input ends, and for its last words to arrive once it has.
const GRACE_MS = 200;
const FLOOD_CHARS = 16_384;

// Starting a process blocks for some milliseconds, so servers take turns at it.
let lastStart = Promise.resolve();

/** A server in a process group of its own. The SDK's transport would leave the children of `npx` or `uvx` running. */
export class StdioWire implements Wire, Transport {
  readonly transport: Transport = this;
  fault: IcodeError | undefined;
  stderr = "";
  onclose: Transport["onclose"];
  onmessage: Transport["onmessage"];
  readonly #server: McpServer;
  readonly #around: Surroundings;
  readonly #diary: Diary;
  #child: ChildProcessWithoutNullStreams | undefined;
  #group: ProcessGroup | undefined;
  #exited: Promise<unknown> | undefined;
  #ended: Promise<void> | undefined;
  #strayLines = 0;

  constructor(server: McpServer, around: Surroundings, diary: Diary) {
    [this.#server, this.#around, this.#diary] = [server, around, diary];
  }

  /** With `stderr`, it is how the SDK knows a stdio transport. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async start(): Promise<void> {
    const { command = "", args, cwd = "" } = this.#server;
    const { secrets } = this.#around;
    const env = { ...secrets.strip(this.#around.env), PWD: cwd, ...this.#server.env };
    lastStart = lastStart.then(letKeysIn);
    await lastStart;
    if (this.#ended) throw new IcodeError("mcp_not_started", `The ${titleOf(this.#server)} was stopped as it started.`);
    requireOwnCode(`The ${titleOf(this.#server)} `, [command, ...args], cwd, this.#around);
    try {
      this.#child = spawn(command, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
      if (this.#child.pid === undefined) throw (await once(this.#child, "error"))[0];
    } catch (error) {
      const next = existsSync(cwd)
        ? `Check that ${command} is installed, and that its arguments are in args.`
        : `Its cwd, ${cwd}, does not exist.`;
      throw new IcodeError(
        "mcp_not_started",
        `Could not start the ${titleOf(this.#server)}. ${next}`,
        errorText(error),
      );
    }
    const child = this.#child;
    this.#group = new ProcessGroup(Number(child.pid));
    guard(this.#group.pid, true);
    // A server that has gone is reported by its exit.
    child.stdin.on("error", () => {});
    this.#read(child.stdout).catch(() => {});
    this.#followErrors(child, secrets);
    const closed = once(child, "close");
    this.#exited = once(child, "exit").then(async ([code, signal]) => {
      if (this.#ended) return;
      await Promise.race([closed, sleep(GRACE_MS)]);
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      const message = `The ${titleOf(this.#server)} ${how}. Run its command in a shell to see why.`;
      this.#fail(new IcodeError("mcp_exited", message, this.stderr.trim() || undefined));
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // Not waited for: the request's timeout covers a server that does not read.
    if ((this.#child?.stdin.writableLength ?? 0) < MAX_MESSAGE_BYTES)
      this.#child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return this.end();
  }

  end(): Promise<void> {
    this.#ended ??= Promise.resolve().then(async () => {
      this.onclose?.();
      if (!this.#child || !this.#group) return;
      this.#child.stdin.end();
      if (!this.fault) await waitAtMost(GRACE_MS, this.#exited);
      await this.#group.stop();
      guard(this.#group.pid, false);
      for (const stream of this.#child.stdio) stream?.destroy();
    });
    return this.#ended;
  }

  #fail(fault: IcodeError): void {
    if (!this.#ended) this.fault = fault;
    void this.end();
  }

  async #read(output: AsyncIterable<Buffer>): Promise<void> {
    for await (const { text, isTooLong } of readLines(output, MAX_MESSAGE_BYTES)) {
      if (this.#ended) continue;
      if (isTooLong) this.#fail(tooLarge(this.#server));
      else this.#hear(text);
    }
  }

  #hear(line: string): void {
    const message = attempt(() => deserializeMessage(line));
    this.#strayLines = message ? 0 : this.#strayLines + 1;
    if (message) this.onmessage?.(message);
    else if (this.#strayLines < MAX_STRAY_LINES) this.#diary("warning", `printed something that is not MCP: ${line}`);
    else {
      const cause = `The ${titleOf(this.#server)} keeps printing what is not MCP, and was stopped.`;
      const sample = this.#around.secrets.mask(line).slice(0, 200);
      this.#fail(new IcodeError("mcp_nonsense", `${cause} Check its command and arguments.`, sample || undefined));
    }
  }

  #followErrors({ stderr }: ChildProcessWithoutNullStreams, secrets: Secrets): void {
    const masked = secrets.maskStream();
    stderr.setEncoding("utf8").on("data", (piece: string) => {
      const text = masked.push(piece).slice(-KEPT_STDERR_CHARS);
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_CHARS);
      for (const line of text.split("\n")) if (line.trim()) this.#diary("info", line);
      if (piece.length < FLOOD_CHARS) return;
      // Makes a flood wait, so that it does not keep a processor busy.
      stderr.pause();
      setTimeout(() => stderr.resume(), 10).unref();
    });
  }
}
