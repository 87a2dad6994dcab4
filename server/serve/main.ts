import { keepHeapSmall, tuneForSmallSteps } from "../base/code-cache.ts";
import type { ServeOptions } from "./start.ts";

/** Tunes V8 for a process that waits for days and holds little, then loads the server. The other order saves nothing. */
export async function runServer(options: ServeOptions): Promise<number> {
  keepHeapSmall();
  tuneForSmallSteps();
  return (await import("./start.ts")).start(options);
}
