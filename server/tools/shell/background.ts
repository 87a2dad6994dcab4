import { cutLine } from "../cap.ts";
import type { BackgroundCommand, ToolEvent } from "../events.ts";
import type { Inbox } from "../state.ts";
import type { CommandOutput } from "./output.ts";
import type { ProcessGroup } from "./process-groups.ts";

export const MAX_BACKGROUND = 32;
// The end of a process that is not our own child, and holds none of our pipes, can only be found by looking.
const POLL_MS = 1000;
const MAX_NAME_CHARS = 120;

export interface Job {
  command: string;
  startedMs: number;
  group: ProcessGroup;
  output: CommandOutput;
  /** Of the agent that started it. */
  inbox: Inbox;
  /** Waits for the last of its output. Resolves with the shell's exit code, unless the model has had that already. */
  finish(): Promise<number | undefined>;
}

interface Held extends Job {
  /** Set once someone stops it: what the agent is told, if anything. */
  stopped?: string;
  done: Promise<void>;
}

export function stopCommand(pid: number): string {
  return `kill -- -${pid}`;
}

/** A session's commands that have gone on after their calls returned. */
export class Background {
  readonly #emit: (event: ToolEvent) => void;
  readonly #jobs = new Map<number, Held>();
  #watched: number | undefined;

  constructor(emit: (event: ToolEvent) => void) {
    this.#emit = emit;
  }

  get commands(): BackgroundCommand[] {
    return [...this.#jobs].map(([pid, { command, startedMs, output }]) => ({
      pid,
      command,
      startedMs,
      logPath: output.path,
    }));
  }

  get isFull(): boolean {
    return this.#jobs.size >= MAX_BACKGROUND;
  }

  adopt(job: Job): void {
    const { group, output, inbox } = job;
    const { pid } = group;
    output.keep(() => this.#watched === pid && this.watch(pid));
    const poll = setInterval(() => group.isAlive(), POLL_MS).unref();
    const done = group.emptied.then(async () => {
      clearInterval(poll);
      const exitCode = await job.finish();
      this.#jobs.delete(pid);
      const how = held.stopped ?? (exitCode === undefined ? "has ended" : `has ended with exit code ${exitCode}`);
      if (how) inbox.post(`The background command ${nameOf(job)} ${how}. Its output is in ${output.path}.`);
      this.#announce();
    });
    const held: Held = { ...job, done };
    this.#jobs.set(pid, held);
    this.#announce();
  }

  /** `how` completes "The command …" for the agent. Without it the agent is not told. */
  async stop(pid: number, how = ""): Promise<void> {
    const job = this.#jobs.get(pid);
    if (!job) return;
    job.stopped ??= how;
    await job.group.stop();
    await job.done;
  }

  watch(pid: number | undefined): void {
    this.#watched = pid;
    const job = pid === undefined ? undefined : this.#jobs.get(pid);
    if (job) this.#emit({ type: "background_output", pid: job.group.pid, text: job.output.latest });
  }

  /** For the model, which may have lost the results that told it. */
  reminder(): string[] {
    const lines = [...this.#jobs].map(
      ([pid, job]) => `- ${nameOf(job)}: output in ${job.output.path}; stop it with \`${stopCommand(pid)}\``,
    );
    return lines.length > 0 ? [["Still running in the background:", ...lines].join("\n")] : [];
  }

  #announce(): void {
    this.#emit({ type: "background", commands: this.commands });
  }
}

function nameOf({ command, group }: Job): string {
  return `\`${cutLine(command.trim().replace(/\s+/g, " "), MAX_NAME_CHARS)}\` (pid ${group.pid})`;
}
