import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installIcode, installPeers } from "./install.ts";
import { runIsolated } from "./isolate.ts";
import { readOptions } from "./options.ts";

// Installing needs the network, so it happens here. Measuring happens where there is none.
const options = readOptions();
const scratch = mkdtempSync(join(tmpdir(), "bench-"));
// Ctrl+C ends the child, and this process lives on to delete the scratch folder.
process.on("SIGINT", () => {});
try {
  if (options.peers && options.installPeers) installPeers(options.peers);
  installIcode(scratch);
  const script = fileURLToPath(new URL("measure.ts", import.meta.url));
  process.exitCode = runIsolated(script, [JSON.stringify(options)], { TMPDIR: scratch });
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
