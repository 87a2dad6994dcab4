import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { NewTerminal } from "../../shared/api.ts";
import { limits } from "../../shared/limits.ts";
import type { Colours, ServerMessage, TerminalInfo } from "../../shared/protocol.ts";
import type { ServerText } from "../../shared/server-phrases.ts";
import type { Env } from "../base/home.ts";
import { IcodeError, type Problem, toProblem } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import { Secrets } from "../base/secrets.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import type { Occasion } from "../channel/lookout.ts";
import { refusal } from "./refusals.ts";
import type { TerminalRegistry } from "./registry.ts";
import type { AuditEvent } from "./roles.ts";
import type { CreateXterm } from "./screen/xterm.ts";
import { cleanName } from "./terminals/names.ts";
import { Notifier } from "./terminals/notifier.ts";
import type { Command } from "./terminals/program.ts";
import { readTerminals, TerminalFolder, type TerminalRecord } from "./terminals/store.ts";
import { Terminal } from "./terminals/terminal.ts";
import { throttle } from "./terminals/throttle.ts";
import { sendToAll } from "./viewers/viewer.ts";

const LIST_GAP_MS = 100;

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
  /** A terminal's address, without a token, for the user's notifier. */
  addressOf?(id: string): string;
  /** The default prints on standard error. */
  warn?(problem: Problem): void;
}

/** A server's terminals, each of which lasts until it is closed, whatever becomes of the server. */
export class Terminals implements TerminalRegistry {
  readonly #options: TerminalsOptions;
  readonly #parent: string;
  readonly #all = new Map<string, Terminal>();
  readonly #closing = new Set<Promise<void>>();
  readonly #tokens = new Set<string>();
  readonly #secrets = new Secrets();
  readonly #notifier: Notifier;
  readonly #warn: (problem: Problem) => void;
  readonly #preference: { dark?: boolean } = {};
  /** The latest TUI's, which shells take on. */
  #colours: Colours | undefined;
  #stopping = false;

  readonly #changed = throttle(
    () => this.#tellOwner({ type: "terminals", terminals: this.list() }),
    () => LIST_GAP_MS,
  );

  /** Reads the saved terminals, and starts nothing. */
  constructor(options: TerminalsOptions) {
    this.#options = options;
    this.#parent = join(options.folder, "terminals");
    this.#warn = options.warn ?? ((problem): void => printProblem("warning", problem));
    this.#notifier = new Notifier({
      env: (): Env => this.#strip(options.env),
      mask: (text: string): string => this.#secrets.mask(text),
      addressOf: options.addressOf,
      show: (alert): void => this.#tellOwner({ type: "alert", ...alert }),
      warn: this.#warn,
    });
    for (const token of options.secrets) this.mask(token);
    for (const folder of readTerminals(this.#parent, this.#warn)) this.#add(folder);
  }

  /** Brings the saved terminals back, and gives the agent in the server's directory, which is opened if need be. */
  async start(): Promise<TerminalInfo> {
    const { cwd, env } = this.#options;
    const saved = [...this.#all.values()];
    const here = saved.find(({ isShell, folder }) => !isShell && folder.record.cwd === cwd);
    try {
      // Whoever starts the server here again, perhaps with a new key, expects that to count.
      here?.folder.save({ env: this.#strip(env) });
    } catch (error) {
      this.#warn(toProblem(error));
    }
    await Promise.all(saved.map(({ runner }) => runner.start()));
    if (here) return here.info;
    const [oldest] = saved;
    if (!oldest || saved.length < limits.terminalsPerServer) return this.open({ kind: "agent" });
    // Failing would leave no server in which to close one.
    this.#warn(tooMany());
    return oldest.info;
  }

  /** Ends every program, and keeps every terminal for the next start. */
  async stop(): Promise<void> {
    this.#stopping = true;
    await Promise.allSettled([...this.#closing, ...[...this.#all.values()].map(({ runner }) => runner.stop())]);
  }

  list(): TerminalInfo[] {
    return [...this.#all.values()].map(({ info }) => info);
  }

  /** Without an id, the first. */
  find(id?: string): Terminal | undefined {
    return id === undefined ? this.#all.values().next().value : this.#all.get(id);
  }

  async open({ kind, like, cwd, env }: NewTerminal): Promise<TerminalInfo> {
    if (this.#stopping) throw new IcodeError("stopping", refusal("stopping").message);
    if (this.#all.size >= limits.terminalsPerServer) throw tooMany();
    const model = like === undefined ? undefined : this.#get(like);
    const folder = new TerminalFolder(this.#parent, randomBytes(4).toString("hex"), {
      kind,
      cwd: resolveWorkdir(cwd ?? model?.bulletin.cwd ?? this.#options.cwd),
      env: this.#strip(env ?? model?.folder.record.env ?? this.#options.env),
      // Strictly rising, since it gives the order after a restart.
      openedMs: Math.max(Date.now(), ...[...this.#all.values()].map((other) => other.folder.record.openedMs + 1)),
    });
    folder.save();
    const terminal = this.#add(folder);
    await terminal.runner.start();
    return terminal.info;
  }

  rename(id: string, name: string): TerminalInfo {
    const terminal = this.#get(id);
    terminal.folder.save({ name: cleanName(name) || undefined });
    this.#changed();
    return terminal.info;
  }

  async close(id: string): Promise<void> {
    const terminal = this.#get(id);
    this.#all.delete(id);
    for (const viewer of terminal.people.all) viewer.dismiss(refusal("no_terminal"));
    this.#changed();
    const closing = terminal.runner.stop().then(() => terminal.folder.remove());
    this.#closing.add(closing);
    try {
      this.#options.closed(id);
    } finally {
      await closing.finally(() => this.#closing.delete(closing));
    }
  }

  async sessionOf(id: string): Promise<string | undefined> {
    const terminal = this.#get(id);
    await terminal.ready();
    const { sessionId } = terminal.bulletin;
    if (terminal.isShell || sessionId) return sessionId;
    throw new IcodeError(
      "not_running",
      "That terminal has no session open. Start icode in it, then share it." satisfies ServerText,
    );
  }

  mask(token: string): void {
    this.#tokens.add(token);
    this.#secrets.add(token);
    for (const { runner } of this.#all.values()) runner.send({ type: "mask", values: [token] });
  }

  #get(id: string): Terminal {
    const terminal = this.#all.get(id);
    if (!terminal)
      throw new IcodeError(
        "no_terminal",
        "There is no such terminal. icode serve status lists them." satisfies ServerText,
      );
    return terminal;
  }

  #add(folder: TerminalFolder): Terminal {
    const { createXterm, audit } = this.#options;
    const terminal = new Terminal(folder, {
      createXterm,
      audit,
      warn: this.#warn,
      changed: this.#changed,
      secrets: (): string[] => [...this.#tokens],
      command: (record: TerminalRecord): Command => this.#command(record),
      alert: ({ id, info }: Terminal, occasion: Occasion): void => {
        // Sending its viewers away is not a reason to call them back.
        if (this.#all.has(id) && !this.#stopping) void this.#notifier.notify(info, occasion);
      },
      preference: this.#preference,
      latestColours: (): Colours | undefined => this.#colours,
      themed: (colours: Colours): void => {
        this.#colours = colours;
        for (const other of this.#all.values()) if (other.isShell) other.setColours(colours);
      },
    });
    if (terminal.isShell && this.#colours) terminal.setColours(this.#colours);
    this.#all.set(folder.id, terminal);
    return terminal;
  }

  #command({ kind, cwd, env }: TerminalRecord): Command {
    const program = kind === "agent" ? this.#options.tui : { file: env.SHELL || "/bin/sh", args: ["-l"] };
    return { ...program, cwd, env: this.#strip(env) };
  }

  #strip({ ICODE_SERVE_TOKEN: _, ...env }: Env): Env {
    return this.#secrets.strip(env);
  }

  #tellOwner(message: ServerMessage): void {
    const viewers = [...this.#all.values()].flatMap(({ people }) => people.all);
    sendToAll(
      viewers.filter(({ isOwner }) => isOwner),
      message,
    );
  }
}

function tooMany(): IcodeError {
  const message: ServerText = `This server has ${limits.terminalsPerServer} terminals, which is the limit. Close one to open another.`;
  return new IcodeError("too_many_terminals", message);
}
