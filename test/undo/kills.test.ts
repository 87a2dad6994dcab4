import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { readBranch } from "../../server/sessions/parse.ts";
import { random } from "../bench/stats.ts";
import { calls } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { ready } from "../tui/helpers.ts";
import { open, sh, treeOf, write } from "./rig.ts";

const KILLS = 100;
const LANES = 2;
const body = "a line that takes a while to write\n".repeat(20_000);
const whole = "whole\n".repeat(50);

async function killRepeatedly(seed: number) {
  await using box = await sandbox({ files: { large: `MARK\n${body}`, tally: "" }, git: seed % 2 === 0 });
  const start = treeOf(box.project);
  const next = random(seed);
  let serial = 0;
  box.model.play((reply, request) => {
    const edit = calls("edit_file", { path: "large", old_string: "MARK", new_string: "xMARK" });
    const steps = [edit, write(`made/${++serial}`, whole), edit, sh("echo x >> tally")];
    return steps[Math.floor(next() * steps.length)](reply, request);
  });
  let id: string | undefined;
  let [finished, cutOff] = [0, 0];
  for (let kill = 0; kill < KILLS / LANES; kill++) {
    const run = box.spawn(["run", "--events", ...(id ? ["-s", id] : []), "work"]);
    // From a random call on, so that a slow machine spreads the kills as widely as a fast one.
    const started = '\\n{"type":"entry".*"tool_start".*';
    await run.waitFor(new RegExp(next() < 0.5 ? started : `${started}(\\n.*)*?${started}`));
    await sleep(next() * 40);
    run.child.kill("SIGKILL");
    const events = (await run.exited).stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
    id = events[0].session.id;

    const core = await open(box, { session: id });
    await core.close();
    const shown = events.flatMap(({ entry }) => entry ?? []);
    const { entries } = readBranch(box.path(`~/.icode/sessions/${id}/log.jsonl`));
    expect(entries.filter((entry) => entry.id >= shown[0].id).slice(0, shown.length)).toEqual(shown);
    expect(core.warnings().filter((text) => !text.includes("could not be read"))).toEqual([]);
    finished += shown.filter(({ type }) => type === "tool_result").length;
    cutOff += core.entries("tool_result").length;

    const large = readFileSync(box.path("large"), "utf8");
    expect(large.replace(/^x*/, "") === `MARK\n${body}`).toBe(true);
    const edits = entries.filter(({ result }) => result?.text.startsWith("Edited")).length;
    expect(large.indexOf("MARK")).toBeGreaterThanOrEqual(edits);
    expect(readdirSync(box.project).filter((name) => !/^(large|tally|made|\.git)$/.test(name))).toEqual([]);
    for (const name of existsSync(box.path("made")) ? readdirSync(box.path("made")) : []) {
      expect([name, readFileSync(box.path(`made/${name}`), "utf8")]).toEqual([expect.stringMatching(/^\d+$/), whole]);
    }
  }
  const core = await open(box, { session: id });
  expect((await core.ask("preview", { span: "session" })).gaps).toEqual([]);
  await core.agree({ keep: 0 });
  expect(treeOf(box.project)).toEqual(start);
  expect(box.model.refusals).toEqual([]);
  expect(Math.min(finished, cutOff)).toBeGreaterThan(5);
}

test(`after each of ${KILLS} kills the session resumes with all that had finished, and all can still be undone`, async () => {
  await Promise.all(Array.from({ length: LANES }, (_, lane) => killRepeatedly(lane + 1)));
}, 400_000);

test("a rollback that is killed half way is finished when the session opens, and can be redone", async () => {
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`many/${n}`, `file ${n}`]));
  await using box = await sandbox({ files });
  const start = treeOf(box.project);
  const first = await open(box);
  await first.turn(sh("rm -r many"));
  await first.close();
  // From outside, a kill could come too late.
  const dies = `const fs = require("node:fs");
    const { renameSync } = fs;
    let left = 100;
    fs.renameSync = (from, to) => {
      if (String(to).includes("/many/") && left-- === 0) process.kill(process.pid, "SIGKILL");
      renameSync(from, to);
    };`;
  box.writeFiles({ "~/dies.cjs": dies });
  const env = { NODE_OPTIONS: `--require ${box.path("~/dies.cjs")}` };
  await using app = await ready({ box, env, args: ["-s", first.id] });
  app.type("/rollback 1\r");
  expect(await app.exited).toMatchObject({ signal: 9 });
  expect(readdirSync(box.path("many")).filter((name) => /^\d+$/.test(name))).toHaveLength(100);

  const core = await open(box, { session: first.id });
  expect(treeOf(box.project)).toEqual(start);
  expect(await core.undo("redo")).toMatchObject({ type: "undone", restored: 200 });
  expect(readdirSync(box.project)).toEqual([]);
});
