import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { agentWith, everything, examples } from "./support.ts";

test.for(["stdio", "http"])("the reference server works over %s", async (transport) => {
  await using box = await sandbox({
    profile: { vision: true },
    model: [
      calls("demo_get-sum", { a: 2, b: 3 }),
      calls("demo_get-sum", { a: "two" }),
      calls("demo_get-tiny-image"),
      calls("demo_get-resource-links", { count: 1 }),
      calls("demo_args-prompt", { city: "Oslo" }),
      // Longer than the timeout, which each step of progress starts again.
      calls("demo_trigger-long-running-operation", { duration: transport === "http" ? 2.5 : 0.1, steps: 10 }),
      says("Done."),
    ],
  });
  if (transport === "http") {
    const args = ["--import", `${import.meta.dirname}/loopback.mjs`, everything, "streamableHttp"];
    const [, port] = /port (\d+)/.exec(await box.spawn(args, { command: [process.execPath] }).waitFor(/port \d+\./));
    const url = `http://127.0.0.1:${port}/mcp`;
    box.writeFiles(agentWith([{ name: "everything", transport, url, tool_name_prefix: "demo", timeout: 2 }]));
  } else {
    // The manual's example, with the copy that is installed in place of a download.
    const [example] = examples("mcp.md", "yaml");
    const local = example.replace("npx", process.execPath).replace(/args: .*/, `args: [${everything}]`);
    box.writeFiles({ "~/.icode/agents/Demo.yaml": local.replace("name: Demo", "name: Code") });
  }

  expect(await box.run(["run", "Try it"])).toMatchObject({ code: 0, stdout: "Done.\n" });
  const last = box.model.requests.at(-1);
  expect(last.toolResults).toEqual([
    "The sum of 2 and 3 is 5.",
    expect.stringMatching(/invalid/i),
    expect.stringContaining("[Image 1]"),
    expect.stringMatching(/\[.*\]\(demo:\/\/resource/),
    expect.stringMatching(/^user: .*Oslo/),
    expect.stringContaining("completed"),
  ]);
  expect(last.images).toHaveLength(1);
  expect(last.system).toContain('The MCP server "everything" says of its tools');
  for (const { system, tools } of box.model.requests) expect([system, tools]).toEqual([last.system, last.tools]);
});
