import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { says } from "../model/index.ts";
import { startServer } from "../support/server.ts";

test("the real TUI keeps its reply and draft for the next viewer, and its session through a crash", async () => {
  await using server = await startServer({ model: [says("The answer is 42.")] });
  const first = await server.attach({ size: { cols: 90, rows: 28 } });
  await expect.poll(() => first.all("status"), { timeout: 30_000 }).not.toEqual([]);
  first.type("what is the answer?");
  await first.screen.waitFor("what is the answer?");
  first.type("\r");
  await first.screen.waitFor("The answer is 42.");
  first.type("an unsent draft");
  await first.screen.waitFor("an unsent draft");
  await first.close();

  const second = await server.attach({ size: { cols: 90, rows: 28 } });
  expect(second.screen.text()).toMatch(/The answer is 42\..*an unsent draft/s);
  const tui = execFileSync("pgrep", ["-P", String(server.process.child.pid)], { encoding: "utf8" });
  process.kill(Number(tui), "SIGKILL");
  expect(await second.next("exited")).toMatchObject({ signal: "SIGKILL", resumes: true });
  expect(second.screen.text()).toContain("The answer is 42.");

  second.send({ type: "start" });
  await second.next("started");
  await second.sync();
  await second.screen.waitFor("The answer is 42.");
});
