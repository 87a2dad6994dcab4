import { setTimeout as sleep } from "node:timers/promises";

// Long enough to remove a lock file, short enough that an interrupt feels prompt.
const GRACE_MS = 1000;
const POLL_MS = 10;

/** Owns the process groups that commands start, each known by its leader's pid, until they are empty. */
export class ProcessGroups {
  readonly #leaders = new Set<number>();

  readonly #killAll = (): void => {
    for (const pid of this.#leaders) send(pid, "SIGKILL");
  };

  add(pid: number): void {
    if (this.#leaders.size === 0) process.on("exit", this.#killAll);
    this.#leaders.add(pid);
  }

  /** The number of an empty group may be given to a stranger. */
  forgetEmpty(): void {
    for (const pid of this.#leaders) if (!send(pid, 0)) this.#forget(pid);
  }

  async stop(pid: number): Promise<void> {
    const deadlineMs = performance.now() + GRACE_MS;
    let alive = send(pid, "SIGTERM");
    while (alive && performance.now() < deadlineMs) {
      await sleep(POLL_MS);
      alive = send(pid, 0);
    }
    if (alive) send(pid, "SIGKILL");
    this.#forget(pid);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#leaders].map((pid) => this.stop(pid)));
  }

  #forget(pid: number): void {
    this.#leaders.delete(pid);
    if (this.#leaders.size === 0) process.off("exit", this.#killAll);
  }
}

/** Whether anyone was there to receive it. Windows has no groups, so there only the shell itself is reached. */
function send(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(process.platform === "win32" ? leader : -leader, signal);
  } catch {
    return false;
  }
}
