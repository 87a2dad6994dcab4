import { randomBytes } from "node:crypto";
import { utimes } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import type { Exit, Size } from "../../../shared/protocol.ts";
import type { ServerText } from "../../../shared/server-phrases.ts";
import type { Env } from "../../base/home.ts";
import { printable, shorten } from "../../base/printable.ts";
import { type Problem, toProblem } from "../../base/problem.ts";
import { resolveWorkdir } from "../../base/workdir.ts";
import { type ChannelListener, listenForTui } from "../../channel/listener.ts";
import { CHANNEL_VARIABLE, type Down, type Up } from "../../channel/messages.ts";
import { endFamily } from "./family.ts";
import { type Command, type Ending, type Program, startProgram } from "./program.ts";
import type { TerminalFolder } from "./store.ts";
import { endJobsWithServer } from "./watchdog.ts";

const MAX_CRASHES = 5;
const CRASH_MINUTES = 5;
const LAST_WORDS_LENGTH = 600;

export interface RunnerHost {
  /** What to run, without a secret in its environment. */
  command(): Command;
  secrets(): string[];
  size(): Size;
  /** Comes before any of that run's output. */
  started(scopeKey: string | undefined, afterCrash: boolean): void;
  output(text: string): void;
  message(message: Up): void;
  /** A run has ended. Without `exit`, the next follows by itself. */
  ended(exit?: Omit<Exit, "resumes">): void;
  /** What the program printed that was no part of its interface. */
  lastWords(): string;
  warn(problem: Problem): void;
}

/** Keeps one terminal's program running: a TUI gets a channel, and is started again when it crashes. */
export class Runner {
  readonly #folder: TerminalFolder;
  readonly #host: RunnerHost;
  #program: Program | undefined;
  #channel: ChannelListener | undefined;
  #starting: Promise<void> | undefined;
  #crashes: number[] = [];
  #stopped = false;
  /** Whether this run's TUI got as far as a session. */
  #opened = false;

  constructor(folder: TerminalFolder, host: RunnerHost) {
    this.#folder = folder;
    this.#host = host;
  }

  get program(): Program | undefined {
    return this.#program;
  }

  /** Whether there is a TUI to take it. */
  send(message: Down): boolean {
    return this.#channel?.send(message) ?? false;
  }

  /** Starts the program unless it is running. A failure is told as an exit. */
  async start(): Promise<void> {
    if (this.#program || this.#stopped) return;
    if (!this.#starting) this.#crashes = [];
    await (this.#starting ?? this.#begin());
  }

  /** For good. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#starting;
    await this.#program?.stop(this.#whoToWarn);
    this.#closeChannel();
  }

  get #isAgent(): boolean {
    return this.#folder.record.kind === "agent";
  }

  /** A TUI ends its own children, once it has noted what they were doing. */
  get #whoToWarn(): "leader" | "all" {
    return this.#isAgent ? "leader" : "all";
  }

  #begin(): Promise<void> {
    this.#starting = this.#launch()
      .catch((error: unknown) => {
        this.#closeChannel();
        const { code, message, detail } = toProblem(error);
        this.#host.warn({ code, message, detail });
        this.#host.ended({ code: null, signal: null, problem: detail ? `${message} (${detail})` : message });
      })
      .finally(() => {
        this.#starting = undefined;
      });
    return this.#starting;
  }

  async #launch(): Promise<void> {
    const { record, desk } = this.#folder;
    const afterCrash = this.#crashes.length > 0;
    // The TUI of a server that was killed may still hold its session.
    if (record.process) await endFamily(record.process, this.#whoToWarn);
    // The desk's time tells the next TUI how long ago this one was alive. There may be no desk yet.
    if (afterCrash) await utimes(desk, new Date(), new Date()).catch(() => {});
    const command = this.#host.command();
    resolveWorkdir(command.cwd);
    const scopeKey = this.#isAgent ? randomBytes(16).toString("hex") : undefined;
    const env: Env = { ...command.env, ...(scopeKey && { [CHANNEL_VARIABLE]: await this.#openChannel(scopeKey) }) };
    const program = startProgram({ ...command, env }, this.#host.size(), this.#host.output);
    this.#program = program;
    this.#host.started(scopeKey, afterCrash);
    void program.ended.then((ending) => this.#ended(ending));
    try {
      if (!this.#isAgent) endJobsWithServer(program, env);
      this.#folder.save({ process: program.process });
    } catch (error) {
      this.#host.warn(toProblem(error));
    }
  }

  async #openChannel(scopeKey: string): Promise<string> {
    const greeting = (): Down => ({
      type: "greeting",
      desk: this.#folder.desk,
      scopeKey,
      secrets: this.#host.secrets(),
    });
    this.#opened = false;
    this.#channel = await listenForTui(greeting, (message) => {
      this.#opened ||= message.type === "status";
      this.#host.message(message);
    });
    return this.#channel.address;
  }

  #closeChannel(): void {
    this.#channel?.close();
    this.#channel = undefined;
  }

  #ended(ending: Ending): void {
    this.#program = undefined;
    this.#closeChannel();
    if (this.#stopped || !this.#isAgent || ending.code === 0) {
      this.#host.ended(ending);
      return;
    }
    const words = readable(this.#host.lastWords());
    const problem = this.#whyToGiveUp(words);
    const message = `The agent in terminal ${this.#folder.id} ended with ${ending.signal ?? `status ${ending.code}`}.`;
    const next = problem ? "Open it to start it again." : "It is being started again.";
    this.#host.warn({ code: "crashed", message: `${message} ${next}`, detail: words || undefined });
    if (problem) {
      this.#host.ended({ ...ending, problem: `${problem}${words && `\n\n${words}`}` });
      return;
    }
    this.#host.ended();
    void this.#begin();
  }

  /** Counts a crash. */
  #whyToGiveUp(lastWords: string): ServerText | undefined {
    const advice = "Start it again once the cause is fixed, or close this terminal and open another.";
    // It has said what is wrong, such as a broken profile, and would only say so again.
    if (!this.#opened && /^error: /m.test(lastWords)) return `icode could not start. ${advice}`;
    const nowMs = Date.now();
    this.#crashes = [...this.#crashes.filter((atMs) => nowMs - atMs < CRASH_MINUTES * 60_000), nowMs];
    if (this.#crashes.length < MAX_CRASHES) return undefined;
    return `icode crashed ${MAX_CRASHES} times within ${CRASH_MINUTES} minutes, so it was not restarted. ${advice}`;
  }
}

function readable(output: string): string {
  const text = printable(stripVTControlCharacters(output).replace(/[\0\x07\r]/g, "")).trim();
  return shorten(text, LAST_WORDS_LENGTH);
}
