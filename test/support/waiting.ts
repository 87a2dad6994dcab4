import type { EventEmitter } from "node:events";

export interface Wait {
  what: string;
  /** Emits `change` whenever the answer may have changed. */
  changes: EventEmitter;
  /** Once this settles nothing will change again, so the wait fails at once. */
  exited?: Promise<unknown>;
  /** The evidence to put in a failure's message. */
  show(): string;
  /** The default is long, for a busy machine, and still inside a test's own limit. */
  timeoutMs?: number;
}

export function matches(text: string, expected: string | RegExp): boolean {
  return typeof expected === "string" ? text.includes(expected) : text.search(expected) >= 0;
}

/** Resolves with the first answer of `check` that is not `undefined`. */
export function waitUntil<T>(check: () => T | undefined, wait: Wait): Promise<T> {
  // Made now, so that its stack names the line that waits.
  const error = new Error();
  return new Promise((resolve, reject) => {
    const stop = (): void => {
      clearTimeout(timer);
      wait.changes.off("change", look);
    };
    const look = (): void => {
      const answer = check();
      if (answer === undefined) return;
      stop();
      resolve(answer);
    };
    const fail = (why: string): void => {
      // A program that is ended after a timeout must not take the place of that failure.
      if (error.message) return;
      stop();
      error.message = `${why} while waiting for ${wait.what}\n${wait.show()}`;
      reject(error);
    };
    const timer = setTimeout(fail, wait.timeoutMs ?? 30_000, "Timed out");
    const gone = (): void => fail("The program exited");
    wait.changes.on("change", look);
    look();
    wait.exited?.then(gone, gone);
  });
}

/** Asks first, so that the process can end its own children. */
export async function stopProcess(kill: (signal: NodeJS.Signals) => void, exited: Promise<unknown>): Promise<void> {
  kill("SIGTERM");
  const timer = setTimeout(kill, 3000, "SIGKILL");
  await exited.finally(() => clearTimeout(timer));
}
