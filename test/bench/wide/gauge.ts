import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../stats.ts";

/** Anything shorter is the probe's own work. */
const IDLE_MS = 0.6;
const TICK_MS = 10;
const CALM_TICKS = 5;
const PATIENCE_MS = 60_000;

export interface Reading {
  /** The work of every main thread, and of the programs that they ran. */
  costMs: number;
  /** The longest stretch of it in a process that takes keys. */
  holdMs: number;
}

/** Reads what probe.cjs writes down. */
export class Gauge {
  readonly env: Record<string, string>;
  readonly #folder: string;
  readonly #children = new Map<number, number>();
  #taken = new Map<string, number>();

  constructor(folder: string) {
    mkdirSync(folder);
    this.#folder = folder;
    this.env = { NODE_OPTIONS: `--require ${import.meta.dirname}/probe.cjs`, PROBE_FOLDER: folder };
  }

  /** Waits until every process that takes keys has nothing left to do. */
  async settle(): Promise<void> {
    const [from, deadline] = [this.#ends(), performance.now() + PATIENCE_MS];
    const isCalm = (name: string) => {
      if (!name.endsWith(".keys") || !existsSync(`/proc/${Number.parseInt(name, 10)}`)) return true;
      const last = this.#stretches(name, from).slice(-CALM_TICKS);
      return last.length === CALM_TICKS && last.every((ms) => ms < IDLE_MS);
    };
    while (![...from.keys()].every(isCalm)) {
      if (performance.now() > deadline) throw new Error("The program never came to rest.");
      await sleep(12);
    }
  }

  /** Since the last call. */
  take(): Reading {
    const [from, names] = [this.#taken, readdirSync(this.#folder)];
    const work = (name: string) => this.#stretches(name, from).filter((ms) => ms >= IDLE_MS);
    // A process's first stretch is its start, before it listens for keys.
    const holds = names
      .filter((name) => name.endsWith(".keys"))
      .flatMap((name) => work(name).slice(from.has(name) ? 0 : 1));
    this.#taken = this.#ends();
    const children = names.map((name) => this.#childrenMs(Number.parseInt(name, 10)));
    return { costMs: sum(names.flatMap(work)) + sum(children), holdMs: Math.max(0, ...holds) };
  }

  /** What the programs that a process has started and seen end, such as git or a converter, took since the last call. */
  #childrenMs(pid: number): number {
    if (!existsSync(`/proc/${pid}`)) return 0;
    const fields = readFileSync(`/proc/${pid}/stat`, "latin1")
      .replace(/^.*\) /s, "")
      .split(" ");
    const [before, now] = [this.#children.get(pid) ?? 0, sum(fields.slice(13, 15).map(Number)) * TICK_MS];
    this.#children.set(pid, now);
    return now - before;
  }

  #ends(): Map<string, number> {
    return new Map(readdirSync(this.#folder).map((name) => [name, statSync(join(this.#folder, name)).size]));
  }

  #stretches(name: string, from: Map<string, number>): number[] {
    return readFileSync(join(this.#folder, name), "latin1").slice(from.get(name)).split("\n").slice(0, -1).map(Number);
  }
}
