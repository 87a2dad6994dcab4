import { existsSync, readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { fails, says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { click, holds, ready, waitForInput } from "../tui/helpers.ts";
import { open, sh, write } from "../undo/rig.ts";
import { inSession, plant } from "./plant.ts";

test("icode sessions lists, exports and deletes, past damaged sessions and never one that is open", async () => {
  const env = { ICODE_SESSION_ROOT_DIR: "~/.icode" };
  await using box = await sandbox({ env, model: [write("a", "````"), says("All \x1b[2J done.")] });
  const [noIndex, broken] = plant(box, 2);
  box.writeFiles({
    [inSession(noIndex, "index.json")]: "{",
    [inSession(broken, "index.json")]: "",
    [inSession(broken, "log.jsonl")]: "\0\0\n",
  });
  const [workflow] = plant(box, 1);
  const log = inSession(workflow, "log.jsonl");
  box.writeFiles({ [log]: (await box.readFile(log)).replace('"tui"', '"workflow"') });
  const latest = await open(box, { continueLatest: true });
  rmSync(box.path(inSession(workflow)), { recursive: true });
  expect(latest.id).toBe(noIndex);
  const { session_id: id } = JSON.parse((await box.run(["run", "--json", `Fix the\nparser with ${apiKey}`])).stdout);
  const sessions = (...args: string[]) => box.run(["sessions", ...args]);

  const rows = JSON.parse((await sessions("list", "--json")).stdout);
  expect(rows[0]).toMatchObject({
    id,
    title: "Fix the parser with [secret]",
    turns: 1,
    last_used_by: "cli",
    directory: box.project,
  });
  expect(rows.map(({ damaged }) => damaged)).toEqual([false, true, false]);
  expect((await sessions("list", "--search", "PARSER")).stdout).toMatch(
    /^ID +Last active.*\n\w{12} .*Fix the parser.*\n$/,
  );

  const markdown = (await sessions("export", rows[0].short_id)).stdout;
  expect(markdown).toMatch(
    /## User\n\nFix the\nparser with \[secret\][\s\S]*### Call: write_file\n\n`````json[\s\S]*All .\[2J done/,
  );
  expect(markdown).not.toContain("\x1b");
  const json = JSON.parse((await sessions("export", id, "--json")).stdout);
  expect([json.version, json.entries[0].text, json.entries.at(-1).type]).toEqual([
    1,
    "Fix the\nparser with [secret]",
    "turn_end",
  ]);

  expect((await sessions("delete", id)).stderr).toContain("Add --yes");
  expect((await sessions("delete", "-y", noIndex)).stderr).toContain("open in another icode");
  expect((await sessions("delete", "-y", id, "../..")).stderr).toContain("There is no session ../..");
  expect(JSON.parse((await sessions("delete", "-y", "--json", id, broken)).stdout)).toEqual({ deleted: [id, broken] });
  expect([readdirSync(box.path("~/.icode/sessions")), await box.readFile("a")]).toEqual([[noIndex], "````"]);
});

test("a title comes after the turn, gives way to the next prompt and to the user's own, and never fails anything", async () => {
  const slow = holds("Too");
  await using box = await sandbox({ env: { ICODE_SESSION_TITLE_AUTO: "1" } });
  const core = await open(box);
  const titled = (title: string) => core.next("session", ({ session }) => session.title === title);
  box.model.play([
    says("1"),
    slow.step,
    says("2"),
    fails(500),
    says("3"),
    says('Title: "Mend the parser."\nI hope so.'),
  ]);
  for (const [n, text] of ["first prompt", "second", "third"].entries()) {
    core.prompt(text);
    expect(await core.idle()).toBe("done");
    expect((await box.model.waitForRequest(2 * n + 2)).toolNames).toEqual([]);
  }
  await titled("Mend the parser");
  core.send({ type: "rename", title: "  My\nown " });
  await titled("My own");
  core.send({ type: "rename", title: " " });
  await titled("Mend the parser");
  expect([core.warnings(), box.model.requests.length]).toEqual([[], 6]);

  await core.close();
  box.model.play([says("4")]);
  await box.run(["run", "in a script"]);
  expect(box.model.requests).toHaveLength(7);
  rmSync(box.path(inSession(core.id, "index.json")));
  expect((await open(box, { session: core.id })).events[0].session.title).toBe("first prompt");
});

test("a fork has the conversation and its undo, but not its approvals", async () => {
  await using box = await sandbox({ files: { a: "0" } });
  const core = await open(box);
  await expect(core.ask("fork_session")).rejects.toThrow("nothing to fork");
  await core.turn(write("a", "1"));
  box.writeFiles({ [inSession(core.id, "approvals.json")]: "{}" });
  const { id } = await core.ask("fork_session");
  expect(readdirSync(box.path(inSession(id))).sort()).toEqual(["index.json", "log.jsonl", "prompts.txt", "undo"]);
  expect(await box.readFile(inSession(id, "log.jsonl"))).toBe(
    (await box.readFile(inSession(core.id, "log.jsonl"))).replace(core.id, id),
  );
  await core.ask("delete_session", { id: core.id });
  await (await open(box, { session: id })).undo({ last: 1 });
  expect(await box.readFile("a")).toBe("0");
});

test("a fork reads its own copy of long output, unasked, once the original is gone", async () => {
  await using box = await sandbox();
  const core = await open(box);
  await core.turn(sh("seq 20000"));
  const { id } = await core.ask("fork_session");
  await core.ask("delete_session", { id: core.id });
  const fork = await open(box, { session: id, approval: "manual" });
  await fork.turn((reply, { toolResults }) =>
    reply.call("read_file", { path: /\/\S+\/output\/[\w-]+\.\w+/.exec(toolResults[0])[0], offset: 9999, limit: 1 }),
  );
  expect(fork.entries("tool_result")[0].result.text).toContain("9999|9999");
});

test("the list of sessions pages, sorts, searches, filters, deletes and opens", async () => {
  await using box = await sandbox({ model: says("Ok.") });
  const ids = plant(box, 130);
  await open(box, { session: ids[1] });
  await using app = await ready({ box, cols: 110 });
  const press = (text: string, expected: string | RegExp) => {
    app.type(text);
    return app.screen.waitFor(expected);
  };
  expect(await press("\x1bOP", "117 sessions · 13 more behind the filter")).toMatch(
    /› \w{12} +Task 0\..*project +2001-09-0/,
  );
  await press(keys.pageDown, /› \w{12} +Task 111\.[\s\S]*Page 2 of 2/);
  click(app, "Turns");
  await app.screen.waitFor(/› \w{12} +Task 128\./);
  await press(keys.ctrl("f"), /\[✓\] CLI[\s\S]*› \w{12} +Task 129\./);
  await press("needle1!", /› \w{12} +Task 1\.[\s\S]*1 session /);
  await press(`${keys.ctrl("d")}${keys.down}\r`, "open in another icode");
  await press(`${keys.backspace}2!`, /› \w{12} +Task 12\.[\s\S]*1 session /);
  await press(`${keys.ctrl("d")}${keys.down}\r`, "No session matches.");
  expect(existsSync(box.path(inSession(ids[12])))).toBe(false);
  await press(`${keys.ctrl("u")}${ids[7].slice(0, 8).toUpperCase()}`, /› \w{12} +Task 7\.[\s\S]*1 session /);
  await press("\r", /╭─ \w{12} · Task 7\./);
});

test("/rename, /fork, /new, /resume, /clear and /chdir, and a directory that vanishes", async () => {
  await using app = await ready({ files: { "api/x": "", "web/x": "" }, model: says("Ok then.") });
  const { box, screen } = app;
  const enter = (text: string, expected: string | RegExp) => {
    app.type(`${text}\r`);
    return screen.waitFor(expected);
  };
  await enter("/resume", "no other session");
  await enter("hello", /Ok then[\s\S]*✓ Done/);
  await enter("/rename", "Copy the id");
  await enter("Greeting", / · Greeting ─/);
  await enter("/fork", "Forked as");
  await enter(keys.down, / · Greeting \(fork\)[\s\S]*Ok then/);
  await enter("/clear", "Delete this session?");
  await enter(keys.down, "New session");
  await enter("/resume", / · Greeting ─[\s\S]*Ok then/);
  expect(readdirSync(box.path("~/.icode/sessions"))).toHaveLength(1);

  await enter("/cd", /api\/[\s\S]*web\//);
  await enter("w", /project\/web ─╯/);
  await enter("/chdir", /project +Recent|Change directory/);
  await enter("../brand new", /project\/brand new ─╯/);
  rmSync(box.path("brand new"), { recursive: true });
  await enter("keep this draft", "The working directory is gone");
  await waitForInput(app, "keep this draft");
  await enter(`${keys.tab}../api`, /project\/api ─╯/);
  await waitForInput(app, "keep this draft");
  await enter("", /keep this draft[\s\S]*Ok then/);
});

test("a large library's note of its latest sessions never hides one, however stale it is", async () => {
  await using box = await sandbox();
  const ids = plant(box, 210);
  box.writeFiles({ "~/.icode/sessions/latest.txt": `version 1\n${ids[5]}\n${"0".repeat(36)}\n../../x\n` });
  await using app = await ready({ box });
  app.type("/sessions\r");
  await app.screen.waitFor(/Task 0\.[\s\S]*› .*Task 5\.[\s\S]*189 sessions/);
  expect((await box.readFile("~/.icode/sessions/latest.txt")).trimEnd().split("\n").at(-1)).toBe(ids[0]);
});
