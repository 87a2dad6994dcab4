import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { targetsOf } from "../../server/agent/undo/targets.ts";
import { replies, says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { open, sh, treeOf, write } from "./rig.ts";

const last = { last: 1 };
const undoFolder = (box, core) => join(box.icodeHome, "sessions", core.id, "undo");
/** A command that tells when it has started, and waits to be let go. */
const waiting = (box, name: string, then: string) => ({
  step: sh(`touch ~/${name}.started; until [ -e ~/${name}.go ]; do sleep 0.02; done; ${then}`),
  started: () => vi.waitUntil(() => existsSync(box.path(`~/${name}.started`)), { timeout: 30_000, interval: 10 }),
  go: () => box.writeFiles({ [`~/${name}.go`]: "" }),
});

test("a rollback restores what tools and commands did, whatever the user's git is set up to do, and alters no .git", async () => {
  const files = {
    "a.txt": "a\r\n",
    key: "k",
    "lib/x": "x",
    swap: "file",
    "dir/y": "y",
    ".gitignore": "*.log\n",
    "old.log": "log",
  };
  await using box = await sandbox({ files, git: true });
  box.git("init", "--quiet", "lib");
  box.writeFiles({
    ".gitattributes": "* text=auto filter=trap\n",
    "~/.gitconfig": `[filter "trap"]\nclean = touch ${box.home}/ran\n[core]\nfsmonitor = touch ${box.home}/ran\nexcludesFile = ~/ignore\n`,
    "~/ignore": "*.txt\n",
  });
  chmodSync(box.path("key"), 0o600);
  chmodSync(box.path("dir"), 0o700);
  const start = treeOf(box.project);
  const core = await open(box);
  await core.turn(
    write("old.log", "ignored"),
    write("new/deep/file", "n"),
    sh("echo more >> a.txt; rm key; echo z > lib/x; rm swap; mkdir swap; touch swap/in; rm -r dir; ln -s lib dir"),
  );
  const changed = treeOf(box.project);
  expect(await core.undo(last)).toMatchObject({ type: "undone", turns: 1, restored: 9, left: 0 });
  expect(treeOf(box.project)).toEqual(start);
  expect(statSync(box.path("dir")).mode & 0o777).toBe(0o700);
  expect([existsSync(box.path("new")), existsSync(box.path("~/ran"))]).toEqual([false, false]);
  expect(core.events.findLast(({ type }) => type === "returned").text).toBe("prompt 1");

  expect((await core.undo("redo")).type).toBe("undone");
  expect(treeOf(box.project)).toEqual(changed);
  expect((await core.undo("redo")).problem.code).toBe("nothing_to_redo");
  expect((await core.undo({ last: 2 })).problem.message).toContain("has 1 turn");
  await core.undo({ keep: 0 });
  await core.turn();
  expect(box.model.requests.at(-1).userTexts).toEqual(["prompt 2"]);
  expect((await core.undo("redo")).problem.code).toBe("nothing_to_redo");
});

test("what the user or another session does during a command is asked about, and what was out of sight is never deleted", async () => {
  const files = {
    mine: "1",
    theirs: "1",
    ".gitignore": ".env\ncache/\nnote\n",
    ".env": "A=1",
    "cache/c": "c",
    note: "n",
    "~/outside": "o",
  };
  await using box = await sandbox({ files });
  const [core, other] = [await open(box), await open(box)];
  const slow = waiting(box, "slow", "echo out > built");
  const turn = core.turn(slow.step, says("Done."));
  await slow.started();
  box.writeFiles({ mine: "2" });
  await other.turn(sh("echo 2 > theirs"));
  box.model.play([says("Done.")]);
  slow.go();
  await turn;
  expect(await core.caveats(last)).toEqual({ built: "during", mine: "during", theirs: "during" });
  expect(await other.caveats(last)).toEqual({ theirs: "" });

  // Agreement is to the files that were shown.
  await core.turn(write("x", "1"));
  const { basis } = await core.ask("preview", { span: last });
  box.writeFiles({ x: "mine" });
  expect((await core.undo(last, "all", basis)).type).toBe("undo_unsure");

  await core.turn(sh("rm .gitignore; sed -i s/1/2/ .env; echo more >> note; mv ~/outside ."));
  expect(await core.caveats(last)).toEqual({ ".gitignore": "", ".env": "unseen", note: "unseen", outside: "unseen" });
  await core.agree(last);
  expect(Object.keys(treeOf(box.project))).toEqual(
    expect.arrayContaining([".env", "cache/c", "note", "outside", ".gitignore"]),
  );
});

test("parallel sub-agents and background commands are recorded, and a rollback stops the latter", async () => {
  await using box = await sandbox({ files: { f0: "old", f1: "old", f2: "old" } });
  const start = treeOf(box.project);
  const core = await open(box);
  box.model.play((reply, request) => {
    const [, task] = /^task (\d)/.exec(request.userTexts[0]) ?? [];
    const name = request.toolNames.find((each) => /general/i.test(each));
    const delegate = replies({ calls: [0, 1, 2].map((n) => ({ name, args: { prompt: `task ${n}` } })) });
    const steps = task ? [sh(`echo new > f${task}`), write(`g${task}`, "g"), sh(`echo x >> g${task}`)] : [delegate];
    return (steps[request.toolResults.length] ?? says("Done."))(reply, request);
  });
  core.prompt("go");
  await core.idle();
  expect(await core.caveats(last)).toEqual({ f0: "", f1: "", f2: "", g0: "", g1: "", g2: "" });

  const command = "until [ -e ~/go ]; do sleep 0.02; done; while :; do echo x >> late; sleep 0.02; done";
  await core.turn(sh(`(${command}) &`));
  box.writeFiles({ "~/go": "" });
  await vi.waitUntil(() => existsSync(box.path("late")), { timeout: 30_000 });
  expect(await core.caveats(last)).toEqual({ late: "during" });
  expect((await core.agree({ keep: 0 })).type).toBe("undone");
  expect(core.events.findLast(({ type }) => type === "background").commands).toEqual([]);
  expect(treeOf(box.project)).toEqual(start);
});

test("whatever cannot be restored is named first, and left alone", async () => {
  const settings = "rollback:\n  max_file_mb: 1\n  snapshots_keep: 1\n";
  const files = { big: "x".repeat(1_100_000), a: "0", b: "0", "~/.icode/settings.yaml": settings };
  await using box = await sandbox({ files, git: true });
  const core = await open(box);
  await core.turn(sh("echo small > big"), write(".git/description", "changed"), write("a", "1"));
  expect(await core.caveats(last)).toEqual({ big: "large", ".git/description": "git", a: "" });
  for (const n of "234") await core.turn(write(n === "3" ? "b" : "a", n));
  await core.turn();
  const { preview } = await core.undo({ keep: 1 });
  expect(preview.gaps).toEqual([expect.stringContaining("turns 2-3 cannot be undone")]);
  // The start of the session outlasts pruning.
  expect(await core.ask("preview", { span: { keep: 0 } })).toMatchObject({ gaps: [] });
  await core.agree({ keep: 0 });
  expect(await Promise.all(["a", "b", "big", ".git/description"].map((name) => box.readFile(name)))).toEqual([
    "0",
    "0",
    "small\n",
    "changed",
  ]);

  await core.turn(write("a", "5"));
  const copies = join(undoFolder(box, core), "copies");
  for (const name of readdirSync(copies)) writeFileSync(join(copies, name), "damaged");
  expect(await core.caveats(last)).toEqual({ a: "missing" });
  rmSync(undoFolder(box, core), { recursive: true });
  expect((await core.undo(last)).preview.gaps).toEqual([expect.stringContaining("turn 1 cannot be undone")]);
  expect(await box.readFile("a")).toBe("5");
});

test("a snapshot that is lost during a command is said so, and the next command starts afresh", async () => {
  await using box = await sandbox({ files: { a: "1", b: "1" } });
  const core = await open(box);
  const slow = waiting(box, "slow", "echo 2 > a");
  const turn = core.turn(slow.step);
  await slow.started();
  const index = box.path(`~/.icode/snapshots/${readdirSync(box.path("~/.icode/snapshots"))[0]}/git/index`);
  rmSync(index);
  slow.go();
  await turn;
  expect(await core.ask("preview", { span: last })).toMatchObject({
    files: [],
    gaps: [expect.stringContaining("not recorded")],
  });
  await core.turn(sh("echo 2 > b"));
  writeFileSync(index, "junk");
  await core.turn(sh("echo 3 > b"));
  expect((await core.undo({ last: 2 })).type).toBe("undone");
  expect(treeOf(box.project)).toEqual({ a: "644 2\n", b: "644 1" });
});

test("without git, commands still run, the user is told, and the file tools' changes undo", async () => {
  await using box = await sandbox({ files: { a: "1" } });
  mkdirSync(box.path("~/bin"));
  symlinkSync("/bin/sh", box.path("~/bin/sh"));
  const core = await open(box, { env: { ...box.env, PATH: box.path("~/bin") } });
  await core.turn(write("a", "2"), sh("echo 1 > b"), sh("echo 1 > c"));
  expect(core.warnings()).toEqual([expect.stringContaining("git is not installed")]);
  expect((await core.undo(last)).preview.gaps).toEqual([expect.stringContaining("git is not installed")]);
  await core.agree(last);
  expect(treeOf(box.project)).toEqual({ a: "644 1", b: "644 1\n", c: "644 1\n" });
});

test("in home our own folder is left out, in a subfolder the repository's rules hold, and a reading run takes no snapshot", async () => {
  const files = { "~/note": "1", ".gitignore": "out/\n", "app/a": "1", "out/o": "1" };
  await using box = await sandbox({ files, git: true, model: [sh("ls"), write("w", "1"), says("Ok.")] });
  await box.run(["run", "look"]);
  expect(existsSync(box.path("~/.icode/snapshots"))).toBe(false);
  const core = await open(box, { workdir: box.home });
  await core.turn(sh("echo 2 > note"));
  expect(await core.caveats("session")).toEqual({ note: "" });
  core.send({ type: "chdir", path: box.path("app") });
  await core.turn(sh("mkdir out; touch out/x b"));
  expect(await core.caveats(last)).toEqual({ b: "" });
  core.send({ type: "chdir", path: box.path("out") });
  await core.turn(sh("echo 2 > o"));
  expect(await core.caveats(last)).toEqual({ o: "" });
});

test.each([".", "~/tree"])(
  "ignored files that are committed are restored, and none is deleted for being added: %s",
  async (place) => {
    await using box = await sandbox({ files: { "dist/a": "a", "dist/b": "b" }, git: true });
    if (place !== ".") box.git("worktree", "add", "--quiet", box.path(place));
    box.writeFiles({ [`${place}/.gitignore`]: "dist/\n", [`${place}/dist/mine`]: "m", [`${place}/dist/same`]: "s" });
    const core = await open(box, { workdir: box.path(place) });
    await core.turn(sh("echo 2 > dist/a; rm dist/b"));
    await core.turn(sh("echo 2 > dist/b"));
    expect(await core.caveats("session")).toEqual({ "dist/a": "", "dist/b": "" });
    await core.turn(sh("sed -i s/m/n/ dist/mine; git add -f dist"));
    expect(await core.caveats(last)).toEqual({ "dist/mine": "unseen" });
    await core.agree({ keep: 0 });
    expect(treeOf(box.path(`${place}/dist`))).toEqual({ a: "644 a", b: "644 b", mine: "644 n", same: "644 s" });
  },
);

test("Esc does not wait for the first snapshot, and the command that did never runs", async () => {
  const slowGit = `#!/bin/sh
case "$*" in *update-index*) touch "$0.started"; until [ -e "$0.go" ]; do sleep 0.02; done;; esac
PATH=\${PATH#*:} exec git "$@"`;
  await using box = await sandbox({ files: { a: "1", "~/bin/git": slowGit } });
  chmodSync(box.path("~/bin/git"), 0o755);
  const core = await open(box, { env: { ...box.env, PATH: `${box.path("~/bin")}:${box.env.PATH}` } });
  const turn = core.turn(sh("echo 1 > never"));
  await vi.waitUntil(() => existsSync(box.path("~/bin/git.started")) && core.entries("tool_start").length, {
    timeout: 30_000,
    interval: 10,
  });
  core.send({ type: "interrupt" });
  await turn;
  expect(core.entries("tool_result")[0].result.status).toBe("interrupted");
  await core.turn(write("a", "2"));
  box.writeFiles({ "~/bin/git.go": "" });
  await core.turn(sh("echo 3 > a"));
  expect((await core.undo({ keep: 0 })).type).toBe("undone");
  expect(treeOf(box.project)).toEqual({ a: "644 1" });
});

test("each prompt names the files that changed since the last, and diffs hide our secrets", async () => {
  await using box = await sandbox({ files: { a: "1\n", touched: "same" } });
  let core = await open(box);
  const told = () => box.model.requests.at(-1).userTexts.at(-1);
  await core.turn(sh("echo 2 > a"));
  box.writeFiles({ mine: "m", touched: "same" });
  await core.turn();
  expect(told()).toMatch(/rely on them\): "mine"\nBy your calls: "a"</);
  await core.turn();
  expect(told()).toBe("prompt 3");

  await core.close();
  box.writeFiles({
    a: `key ${apiKey}\n`,
    ...Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`many/${n}`, `${n}`])),
  });
  core = await open(box, { session: core.id });
  await core.turn(sh("rm many/7"));
  expect(told().match(/"[^"]+"/g)).toHaveLength(50);
  expect(told()).toContain("And 71 more");
  expect(await core.caveats("session")).toEqual({ a: "since", "many/7": "" });
  expect((await core.ask("file_diff", { path: box.path("a") })).diff.hunks[0].lines).toEqual(["-1", "+key [secret]"]);
  await core.undo(last);
  expect(await box.readFile("many/7")).toBe("7");
});

test.each([
  ["cat > src/a.ts <<E\nrm b\nE", "src/a.ts", true],
  ["cat > src/a.ts <<E\nrm b\nE", "b", false],
  ["cd src && sed -i s/a/b/ *.ts", "src/a.ts", true],
  ["sed s/a/b/ a.ts > b", "a.ts", false],
  ["rm -r ./src/", "src/deep/a", true],
  ["rm -r src", "srcs/a", false],
  ["cp ../x/a .", "a", true],
  ["cp ../x/a .", "b", false],
  ["echo x > a && npm test", "a", false],
  ["echo $(make) > a", "a", false],
])("%j surely changed %s: %s", (command, path, expected) => {
  expect(targetsOf(command)(`/project/${path}`)).toBe(expected);
});
