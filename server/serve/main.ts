import { setV8Flag } from "../base/code-cache.ts";
import type { ServeOptions } from "./start.ts";

/** Tunes V8 for a process that waits for days and holds little, then loads the server. The other order saves nothing. */
export async function runServer(options: ServeOptions): Promise<number> {
  // Output is garbage as soon as it is sent, so a larger young generation would only cost memory.
  setV8Flag("--semi-space-growth-factor=1");
  // The optimising compiler's 5 MiB are then paged in for heavy output, but not for starting up or for typing. Later
  // versions of V8 have no such flag, and would complain of it.
  if (process.versions.node.startsWith("20.")) setV8Flag("--interrupt-budget=8000000");
  return (await import("./start.ts")).start(options);
}
