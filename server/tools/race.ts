/** Starts listening for one way in which a wait can end, and gives the way to stop listening. */
export type Contender<Ending> = (end: (ending: Ending) => void) => (() => unknown) | undefined;

/** The first ending to come, or `interrupted`. Every listener and timer is gone by then. */
export async function race<const Ending>(
  signal: AbortSignal,
  ...contenders: Contender<Ending>[]
): Promise<Ending | "interrupted"> {
  if (signal.aborted) return "interrupted";
  const stops: ReturnType<Contender<Ending>>[] = [];
  try {
    return await new Promise((resolve) => {
      const interrupt = (): void => resolve("interrupted");
      signal.addEventListener("abort", interrupt);
      stops.push(() => signal.removeEventListener("abort", interrupt), ...contenders.map((start) => start(resolve)));
    });
  } finally {
    for (const stop of stops) stop?.();
  }
}

export function after(ms: number): Contender<"timeout"> {
  return (end) => {
    const timer = setTimeout(end, ms, "timeout");
    return () => clearTimeout(timer);
  };
}

/** An event ends the wait if `judge` makes an ending of it. */
export function upon<const Ending, Args extends unknown[]>(
  emitter: NodeJS.EventEmitter,
  event: string,
  judge: (...args: Args) => Ending | undefined,
): Contender<Ending> {
  return (end) => {
    const hear = (...args: unknown[]): void => {
      const ending = judge(...(args as Args));
      if (ending !== undefined) end(ending);
    };
    emitter.on(event, hear);
    return () => emitter.off(event, hear);
  };
}
