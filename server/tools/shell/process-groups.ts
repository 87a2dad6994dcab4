import { setTimeout as sleep } from "node:timers/promises";
import { isMember, membersOf, signalGroup } from "./process-table.ts";
import type { GroupRecord } from "./record.ts";

// Long enough to remove a lock file, short enough that an interrupt feels prompt.
const GRACE_MS = 1000;
const POLL_MS = 10;

/** The processes that one command started, known by their leader's pid. */
export class ProcessGroup {
  readonly pid: number;
  /** Resolves once it is known to be empty. */
  readonly emptied: Promise<void>;
  #settle: (() => void) | undefined;
  #witness: number;

  constructor(pid: number) {
    this.pid = this.#witness = pid;
    this.emptied = new Promise((resolve) => {
      this.#settle = resolve;
    });
  }

  /** Once empty it is never signalled again: its number may be given to a stranger. */
  isAlive(): boolean {
    if (this.#settle && !isMember(this.#witness, this.pid)) {
      // A process may fork and end while the first list is being made.
      const member = membersOf(this.pid)[0] ?? membersOf(this.pid)[0];
      if (member) this.#witness = member.pid;
      else this.#end();
    }
    return this.#settle !== undefined;
  }

  async stop(): Promise<void> {
    const deadlineMs = performance.now() + GRACE_MS;
    if (this.isAlive()) signalGroup(this.pid, "SIGTERM");
    while (this.isAlive() && performance.now() < deadlineMs) await sleep(POLL_MS);
    if (this.isAlive()) signalGroup(this.pid, "SIGKILL");
    this.#end();
  }

  #end(): void {
    this.#settle?.();
    this.#settle = undefined;
  }
}

/** Owns the process groups of one agent's commands until they are empty. */
export class ProcessGroups {
  readonly #groups = new Set<ProcessGroup>();
  readonly #record: GroupRecord;

  constructor(record: GroupRecord) {
    this.#record = record;
  }

  /** `mark` is in the environment of each of its processes. */
  add(pid: number, mark: string): ProcessGroup {
    const group = new ProcessGroup(pid);
    this.#groups.add(group);
    this.#record.add(pid, mark);
    void group.emptied.then(() => {
      this.#groups.delete(group);
      this.#record.remove(pid);
    });
    return group;
  }

  find(pid: number): ProcessGroup | undefined {
    return [...this.#groups].find((group) => group.pid === pid);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#groups].map((group) => group.stop()));
  }
}
