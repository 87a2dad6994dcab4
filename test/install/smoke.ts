import assert from "node:assert/strict";
import { calls, replies, says } from "../model/index.ts";
import { type Env, sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

type Command = readonly [string, ...string[]];

/** Checks that a copy of icode works: each SDK, ripgrep, the shell, a workflow, the page and a served terminal. */
export async function smoke(command: Command, env: Env = {}): Promise<void> {
  const search = { name: "grep", args: { pattern: "needle" } };
  const shell = { name: "bash", args: { command: "echo $((6 * 7))" } };
  for (const api of ["chat_completions", "responses", "anthropic"] as const) {
    const model = [replies({ calls: [search, shell] }), says("Found it.")];
    await using box = await sandbox({ api, env, model, files: { "hay.txt": "a needle" } });
    const { stdout, stderr } = await box.run(["run", "-q", "find it"], { command });
    assert.deepEqual({ stdout, stderr }, { stdout: "Found it.\n", stderr: "" });
    assert.match(box.model.requests[1].toolResults.join("\n"), /hay\.txt.*42/s);
  }

  await using flow = await sandbox({ env, model: says("APPROVED"), files: { "README.md": "# A project" } });
  const { code, stderr } = await flow.run(["workflow", "run", "demo-workflow", "--input", "quick"], { command });
  assert.equal(code, 0, stderr);

  const model = [calls("read_file", { path: "hay.txt" }), says("```js\nconst served = true;\n```")];
  await using server = await startServer({ command, env, model, files: { "hay.txt": "a needle" } });
  assert.match(await (await fetch(server.url)).text(), /<title>icode/);
  const viewer = await server.attach();
  await viewer.screen.waitFor("Scripted");
  viewer.type("read it\r");
  await viewer.screen.waitFor("const served = true;");
}
