import { randomBytes } from "node:crypto";
import type { NewTerminal } from "../../shared/api.ts";
import type { TerminalInfo } from "../../shared/protocol.ts";
import type { Env } from "../base/home.ts";
import { IcodeError } from "../base/problem.ts";
import type { TerminalRegistry } from "./registry.ts";
import type { AuditEvent } from "./roles.ts";
import type { CreateXterm } from "./screen/xterm.ts";
import { Terminal } from "./terminal.ts";

export interface TerminalsOptions {
  /** The server's own state folder. The terminals are kept in `terminals` inside it. */
  folder: string;
  tui: { file: string; args: string[] };
  /** The server's directory and environment. */
  cwd: string;
  env: Env;
  /** Kept out of every terminal's environment, and masked by every TUI. */
  secrets: string[];
  createXterm: CreateXterm;
  audit(event: AuditEvent): void;
  /** A terminal is gone for good. */
  closed(id: string): void;
}

/** A server's terminals. */
export class Terminals implements TerminalRegistry {
  readonly #options: TerminalsOptions;
  readonly #all = new Map<string, { terminal: Terminal; info: TerminalInfo }>();

  constructor(options: TerminalsOptions) {
    this.#options = options;
  }

  /** Gives the agent terminal in the server's directory. */
  start(): Promise<TerminalInfo> {
    return this.open({ kind: "agent" });
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#all.values()].map(({ terminal }) => terminal.stop()));
  }

  list(): TerminalInfo[] {
    return [...this.#all.values()].map(({ info }) => info);
  }

  find(id?: string): Terminal | undefined {
    return this.#all.get(id ?? this.list()[0]?.id ?? "")?.terminal;
  }

  async open({ kind, cwd = this.#options.cwd, env }: NewTerminal): Promise<TerminalInfo> {
    const { tui, secrets, createXterm } = this.#options;
    const terminal = new Terminal({ ...tui, cwd, env: env ?? this.#options.env, secrets }, createXterm);
    const id = randomBytes(4).toString("hex");
    const info: TerminalInfo = { id, kind, title: "", cwd, state: "idle", running: true, viewers: 0 };
    this.#all.set(id, { terminal, info });
    await terminal.start();
    return info;
  }

  rename(id: string, name: string): TerminalInfo {
    return Object.assign(this.#get(id).info, { name: name || undefined });
  }

  async close(id: string): Promise<void> {
    await this.#get(id).terminal.stop();
    this.#all.delete(id);
    this.#options.closed(id);
  }

  async sessionOf(id: string): Promise<string | undefined> {
    return this.#get(id).terminal.sessionId;
  }

  mask(token: string): void {
    this.#options.secrets.push(token);
  }

  #get(id: string): { terminal: Terminal; info: TerminalInfo } {
    const found = this.#all.get(id);
    if (!found) throw new IcodeError("no_terminal", "There is no such terminal. icode serve status lists them.");
    return found;
  }
}
