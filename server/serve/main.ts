import { keepHeapSmall, tuneForSmallSteps } from "../base/v8-flags.ts";
import type { ServeOptions } from "./start.ts";

/** Tunes V8 for a process that waits for days and holds little, then loads the server. The other order saves nothing. */
export async function runServer(options: ServeOptions): Promise<number> {
  keepHeapSmall();
  tuneForSmallSteps();
  return (await import("./start.ts")).start(options);
}
