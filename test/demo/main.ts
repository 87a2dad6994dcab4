import { spawn } from "node:child_process";
import { once } from "node:events";
import { icode, sandbox } from "../support/sandbox.ts";
import { demoOptions } from "./sample.ts";

await using box = await sandbox(demoOptions(1));

console.log(`This is a scripted demo: no model is called, and no key is needed.
Open the link and type anything. A script then fixes the failing test in a scratch project, with icode's real tools.
Ctrl+C stops the demo and deletes ${box.root}.
`);

const [node, program] = icode;
const server = spawn(node, [program, "serve", ...process.argv.slice(2)], {
  cwd: box.project,
  // The user's own environment, which opening a browser needs.
  env: { ...process.env, ICODE_HOME: box.icodeHome, ICODE_MODEL_PROFILE: "scripted", ICODE_SESSION_TITLE_AUTO: "0" },
  stdio: "inherit",
});
// This process outlives the server, to clean up after it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => server.kill(signal));
const [code] = await once(server, "exit");
process.exitCode = code ?? 1;
