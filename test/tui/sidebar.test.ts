import { once } from "node:events";
import { expect, test } from "vitest";
import { small, talk, withNotes } from "../context/support.ts";
import { calls, fails, replies, says, words } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { keys, launch } from "../support/terminal.ts";
import { click, ready, typed, waitForInput } from "./helpers.ts";

const defaults = { ICODE_TOOL_GROUPS_EXPANDED: undefined, ICODE_FOLD_FINISHED_TURNS: undefined };

test("a finished turn folds, and the sidebar's tabs work by keys and by the mouse, at any width", async () => {
  const todos = [{ content: "Write the file", status: "completed" }, { content: "Check the page" }];
  await using app = await ready({
    ...{ cols: 140, rows: 40 },
    env: { ...defaults, ICODE_DEFAULT_APPROVAL_MODE: "bypass" },
    model: [
      calls("todo_write", { todos }),
      calls("write_file", { path: "a.txt", content: "by the tool\n" }),
      calls("bash", { command: "echo by the shell > z.txt; exit 1" }),
      calls("bash", { command: "(echo listening$?; sleep 600) &" }),
      replies({ text: "All set." }),
    ],
  });
  await app.screen.waitFor(/╭─ Chat {2}Tasks {2}Context[\s\S]*Turns and changed files/);
  const header = "1 edit +1 · 2 commands · 1 plan update · 1 failed";
  const folded = await typed(
    app,
    "set it up\r",
    /1 {2}set it up[\s\S]*Changed files +2[\s\S]*A {2}a\.txt[\s\S]*A {2}z\.txt/,
  );
  expect(folded).toContain(`▸ ${header}`);
  expect(folded).toContain("All set.");
  expect(folded).not.toContain("by the tool");
  click(app, header);
  await app.screen.waitFor(/▾ 1 edit[\s\S]*by the tool/);
  click(app, header);
  await app.screen.waitForGone("by the tool");
  await typed(app, "/fold\r", /by the tool[\s\S]*are unfolded/);
  expect(await typed(app, "/fold\r", "are folded")).not.toContain("by the tool");

  await typed(app, `${keys.tab}${keys.down}${keys.down}\r`, /Changes in this session[\s\S]*by the shell/);
  await typed(app, keys.escape, "1 background command");
  await typed(app, keys.escape, "Tab to browse");
  await typed(app, "/jobs\r", /Background commands ─[\s\S]*│ listening0/);
  await typed(app, keys.escape, "Tab to browse");
  const tasks = await typed(
    app,
    `${keys.tab}${keys.right}`,
    /To do +1 of 2 done[\s\S]*○ Check the page[\s\S]*│ listening0[\s\S]*Stop/,
  );
  expect(tasks.match(/Check the page/g)).toHaveLength(1);
  app.type(`${keys.down}\r`);
  await app.screen.waitForGone("Background commands");
  click(app, "Context");
  await app.screen.waitFor(/Context window +\d+%[\s\S]*━+─+[\s\S]*Token Usage[\s\S]*Input +[\d,]+ [\s\S]*Cached/);
  click(app, "Chat  Tasks");
  app.model.play([calls("bash", { command: "rm a.txt; echo > b.txt" }), says("Swapped.")]);
  await typed(app, "swap\r", /A {2}b\.txt.*\n.*A {2}z\.txt/);
  expect(app.screen.text()).not.toContain("A  a.txt");
  await typed(app, "/rollback 1\r", /Changed files +2.*\n.*A {2}a\.txt.*\n.*A {2}z\.txt/);
  await waitForInput(app, "swap");
  click(app, "Context");
  await app.screen.waitFor("Token Usage");

  app.type(keys.ctrl("g"));
  await app.screen.waitForGone("Token Usage");
  await typed(app, keys.ctrl("g"), "Token Usage");
  app.resize(60, 20);
  await app.screen.waitFor((text) => !text.includes("Context") && /^╭.{58}╮$/m.test(text) && text.includes("All set."));
  click(app, "‹ Sidebar");
  expect(await app.screen.waitFor("Context window")).not.toContain("All set.");
  await typed(app, `${keys.left}${keys.left}\r`, "All set.");
  await typed(app, keys.ctrl("g"), "Changed files");
  await typed(app, keys.ctrl("g"), "All set.");
  app.resize(140, 40);
  await app.screen.waitFor("Changed files");
});

test("compacted turns are grey, and a click or a search reaches what is not even loaded", async () => {
  await using box = await small({ model: withNotes(says("Noted.")) });
  const core = await talk(box);
  for (let turn = 1; turn <= 130; turn++) {
    await core.turn(`Message ${turn}.${turn % 60 === 3 ? `\n${"filler\n".repeat(20)}a hidden Needle ${turn}` : ""}`);
    if (turn === 125) await core.compact();
  }
  await core.close();

  await using app = await launch({ box, args: ["-c"], cols: 120, rows: 30 });
  await app.screen.waitFor(/115 {2}Message 115\.[\s\S]*130 {2}Message 130\./);
  const colourOf = (text: string) => {
    const { x, y } = app.screen.find(text);
    return app.screen.cell({ x: x + 6, y }).fg;
  };
  const grey = colourOf("Tab to browse");
  expect(colourOf("130  Message")).not.toBe(grey);

  await typed(app, `${keys.ctrl("f")}hidden needle`, "a hidden Needle 123");
  expect(app.screen.cell(app.screen.find("hidden Needle 123")).inverse).toBe(true);
  await typed(app, "\r", "a hidden Needle 63");
  await typed(app, keys.up, "a hidden Needle 3 ");
  await typed(app, keys.up, "No earlier match");
  await typed(app, keys.down, "a hidden Needle 63");
  await typed(app, "s", "No match");
  app.type(keys.escape);
  await app.screen.waitForGone("Find in the conversation");

  app.wheel("up", { x: 100, y: 10 }, 50);
  await app.screen.waitFor(" 1  Message 1.");
  expect(colourOf(" 1  Message")).toBe(grey);
  click(app, " 7  Message 7.");
  await app.screen.waitFor(/^[^❯]*❯ Message 7\./);
});

test("a waiting approval leaves no gap below the conversation, and the core's phrases are in Chinese", async () => {
  const reads = [{ name: "read_file", args: { path: "a.txt" } }];
  await using app = await ready({
    ...{ cols: 120, rows: 40, files: { "a.txt": "a\nb\n" }, env: { ICODE_LOCALE: "zh-Hans" } },
    model: [
      fails(401, "No such key"),
      replies({ text: "Line.\n\n".repeat(30), calls: reads }),
      calls("bash", { command: "touch b" }),
    ],
  });
  await typed(app, "hi\r", /✗ API 密钥缺失、无效或没有权限。.*\n.*The API key is invalid[\s\S]*No such key/);
  const asking = await typed(app, "go\r", "touch 不是已知的只读程序。");
  expect(asking).toMatch(/读取 a\.txt {2}2 行[\s\S]*等待审批.*\n.*\n╰/);
});

test("streaming beside a full sidebar stays within the byte budget", async () => {
  await using box = await sandbox({ model: says("Noted.") });
  const core = await talk(box);
  for (let turn = 1; turn <= 35; turn++) await core.turn(`Message ${turn}: ${(turn * 7919).toString(36).repeat(9)}`);
  await core.close();
  await using app = await ready({ box, args: ["-c"], cols: 120, rows: 40 });
  const deltas = words(
    Array.from(
      { length: 260 },
      (_, n) => `Step ${n} reads the file, checks value${n * 7} and then writes the result back again. `,
    ).join("\n"),
  );
  app.model.play([
    async (reply) => {
      // Each batch waits to be seen, so that every new row has a frame of its own.
      for (let at = 0; at < deltas.length; at += 14) {
        const seen = once(app.screen.changes, "change");
        for (const delta of deltas.slice(at, at + 14)) reply.text(delta);
        await seen;
      }
    },
  ]);
  await app.screen.waitFor("35  Message 35");
  const start = app.output.length;
  await typed(app, "go\r", /Step 259[\s\S]*✓ Done/);
  expect(Buffer.byteLength(app.output.slice(start))).toBeLessThan(148_000);
});
