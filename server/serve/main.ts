import { optimiseLate, setV8Flag } from "../base/code-cache.ts";
import type { ServeOptions } from "./start.ts";

/** Tunes V8 for a process that waits for days and holds little, then loads the server. The other order saves nothing. */
export async function runServer(options: ServeOptions): Promise<number> {
  // Output is garbage as soon as it is sent, so a larger young generation would only cost memory.
  setV8Flag("--semi-space-growth-factor=1");
  optimiseLate();
  return (await import("./start.ts")).start(options);
}
