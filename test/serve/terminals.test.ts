import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { identifyProcess } from "../../server/base/processes.ts";
import { withoutPtys } from "../../server/serve/terminals/program.ts";
import { limits } from "../../shared/limits.ts";
import { attach, knock } from "../support/viewer.ts";
import { allEnded } from "./processes.ts";
import { rig, token } from "./rig.ts";

const recordOf = (state: string, id: string) => join(state, "terminals", id, "terminal.json");

test("each terminal has its own program, directory and environment, and the owner hears of every change", async () => {
  await using server = await rig();
  const { terminals, folder } = server;
  const owner = await server.attach();
  const cwd = join(folder, "other");
  mkdirSync(cwd);
  const second = await terminals.open({ kind: "agent", cwd, env: { WHOSE: "caller's", LINK: `x#token=${token}` } });
  const third = await terminals.open({ kind: "agent", like: second.id });
  for (const { id } of [second, third]) {
    await server.puppetOf(id).until(({ runs }) => runs.length === 1);
    expect(server.puppetOf(id).runs[0]).toMatchObject({ cwd, env: { WHOSE: "caller's" } });
    expect(readFileSync(recordOf(server.state, id), "utf8")).not.toContain(token);
  }
  (await server.attach({ terminal: second.id })).type("2");
  owner.type("1");
  expect([await server.puppet.typed("1"), await server.puppetOf(second.id).typed("2")]).toEqual(["1", "2"]);

  const session = terminals.sessionOf(second.id);
  server.puppetOf(second.id).status({ sessionId: "s2", title: "Second", state: "working", cwd });
  expect(await session).toBe("s2");
  terminals.rename(third.id, " Third\n");
  expect((await owner.next("terminals", (now) => now.terminals[2]?.name === "Third")).terminals).toMatchObject([
    { id: server.id, cwd: folder, viewers: 1, running: true },
    { id: second.id, title: "Second", state: "working", viewers: 1 },
    { id: third.id, viewers: 0 },
  ]);
  expect(terminals.rename(third.id, "").name).toBeUndefined();
  await expect(terminals.open({ kind: "shell", cwd: join(cwd, "missing") })).rejects.toThrow("does not exist");
  await expect(terminals.close("missing")).rejects.toMatchObject({ code: "no_terminal" });
  expect(readdirSync(join(server.state, "terminals"))).toHaveLength(3);
});

test("a shell is a login shell that copies and takes lines, and closing it ends its jobs, links and files", async () => {
  await using server = await rig();
  writeFileSync(join(server.folder, ".bash_profile"), "PS1='login> '\n");
  const { id } = await server.terminals.open({ kind: "shell" });
  const { link } = server.share("suggest", { terminal: id });
  const [owner, guest] = [await server.attach({ terminal: id }), await attach(link)];
  await guest.screen.waitFor("login>");
  expect(await guest.compose("ls")).toContain("plain shell");
  expect(await owner.compose("printf '\\e]52;c;aGk=\\a'; echo \x1b[201~ours:$(env | grep -c ICODE_)")).toBeUndefined();
  expect(await owner.next("copy")).toMatchObject({ text: "hi" });
  await guest.screen.waitFor("ours:0");
  expect(guest.all("copy")).toEqual([]);

  const jobs = "sleep 600 & a=$!; nohup sleep 600 >/dev/null 2>&1 & b=$!; c=$(sleep 600 >/dev/null & echo $!)";
  owner.type(`${jobs}; clear; echo pids $$ $a $b $c end; sleep 600\r`);
  const pids = /pids ([\d ]+) end/.exec(await owner.screen.waitFor(/pids [\d ]+ end/))?.[1]?.split(" ") ?? [];
  await server.terminals.close(id);
  await allEnded(pids.map(Number));
  for (const viewer of [owner, guest]) expect(await viewer.next("refused")).toMatchObject({ reason: "no_terminal" });
  expect(await (await knock(link)).next("refused")).toMatchObject({ reason: "revoked" });
  expect(readdirSync(join(server.state, "terminals"))).toEqual([server.id]);
});

test("terminals come back with their ids, names, desks and environments, and what was left running is ended", async () => {
  await using before = await rig({ KEY: "old" });
  const { folder, state } = before;
  const [elsewhere, gone, fresh] = ["elsewhere", "gone", "fresh"].map((name) => join(folder, name)) as string[];
  for (const path of [elsewhere, gone, fresh]) mkdirSync(String(path));
  const second = await before.terminals.open({ kind: "agent", cwd: elsewhere, env: { KEY: "its own" } });
  const homeless = await before.terminals.open({ kind: "shell", cwd: gone });
  before.terminals.rename(second.id, "Second");
  await before.stop();
  expect(statSync(recordOf(state, second.id)).mode & 0o777).toBe(0o600);
  expect(statSync(join(state, "terminals", second.id)).mode & 0o777).toBe(0o700);

  const [leftover, stranger] = [0, 1].map(() => spawn("sleep", ["600"], { stdio: withoutPtys() }));
  onTestFinished(() => void [leftover?.kill(), stranger?.kill()]);
  const edit = (id: string, change: object) =>
    writeFileSync(
      recordOf(state, id),
      JSON.stringify({ ...JSON.parse(readFileSync(recordOf(state, id), "utf8")), ...change }),
    );
  edit(second.id, { process: identifyProcess(Number(leftover?.pid)) });
  edit(before.id, { process: { pid: stranger?.pid, started: "at another time" } });
  rmSync(String(gone), { recursive: true });
  for (const [id, content] of Object.entries({ aaaaaaaa: '{"env":"sk-private', bbbbbbbb: '{"version":2}' })) {
    mkdirSync(join(state, "terminals", id));
    writeFileSync(recordOf(state, id), content);
  }

  await using after = await rig({ KEY: "new" }, { folder });
  expect(after.terminals.list()).toMatchObject([{ id: before.id }, { name: "Second" }, { state: "failed" }]);
  expect(after.puppet.runs[0]).toMatchObject({ env: { KEY: "new" } });
  expect(after.puppet.runs[0]?.greeting.desk).toBe(before.puppet.runs[0]?.greeting.desk);
  await after.puppetOf(second.id).until(({ runs }) => runs[0]?.env.KEY === "its own" && runs[0].cwd === elsewhere);
  expect([leftover, stranger].map((each) => Boolean(identifyProcess(Number(each?.pid))))).toEqual([false, true]);
  expect((await after.attach({ terminal: homeless.id })).all("exited")[0]?.problem).toContain(`work in ${gone}`);
  expect(after.warnings.map(({ code }) => code)).toEqual(["bad_terminal", "bad_terminal", "not_found"]);
  expect(JSON.stringify(after.warnings)).not.toContain("sk-private");
  expect(existsSync(recordOf(state, "bbbbbbbb"))).toBe(true);
  await after.stop();

  await using moved = await rig({}, { folder, cwd: fresh });
  expect(moved.terminals.list().slice(3)).toMatchObject([{ id: moved.id, cwd: fresh, kind: "agent" }]);
});

test("a TUI that crashes is started again on its desk, until it has crashed too often", async () => {
  await using server = await rig();
  const { puppet } = server;
  const viewer = await server.attach();
  const desk = String(puppet.runs[0]?.greeting.desk);
  writeFileSync(desk, "{}");
  utimesSync(desk, 0, 0);
  process.kill(Number(puppet.runs[0]?.pid), "SIGKILL");
  expect((await viewer.next("notice")).message).toContain("crashed");
  expect(statSync(desk).mtimeMs).toBeGreaterThan(0);
  for (let run = 2; run <= 5; run++) {
    await puppet.until(({ runs }) => runs.length === run);
    expect(viewer.all("exited")).toEqual([]);
    puppet.do({ print: `\x1b[31mno luck ${run}\x1b[0m\n`, exit: 1 });
  }
  expect(await viewer.next("exited")).toMatchObject({
    code: 1,
    problem: expect.stringMatching(/5 times.*\nno luck 5$/s),
  });
  expect(await viewer.next("alert")).toMatchObject({ cause: "failed" });
  expect(server.warnings.slice(0, 2)).toMatchObject([
    { message: expect.stringContaining("SIGKILL") },
    { message: expect.stringContaining("status 1"), detail: "no luck 2" },
  ]);
  expect(server.terminals.list()).toMatchObject([{ running: false, state: "failed" }]);
  await expect(server.terminals.sessionOf(server.id)).rejects.toMatchObject({ code: "not_running" });

  viewer.send({ type: "start" });
  await puppet.until(({ runs }) => runs.length === 6);
  puppet.do({ exit: 1 });
  await puppet.until(({ runs }) => runs.length === 7);
  expect(new Set(puppet.runs.map(({ greeting }) => greeting.desk)).size).toBe(1);

  // One that says why it cannot start is not tried again.
  puppet.do({ print: "error: The profile is broken.\n", exit: 1 });
  expect((await viewer.next("exited")).problem).toMatch(/could not start.*profile is broken/s);
  expect(puppet.runs).toHaveLength(7);
});

test.runIf(process.platform === "linux")("no terminal's pty is open in another child of the server", async () => {
  await using server = await rig();
  const { id } = await server.terminals.open({ kind: "shell" });
  const shell = await server.attach({ terminal: id });
  const count = "ls -l /proc/self/fd | grep -c ptmx";
  shell.type(`echo open:$(${count})\r`);
  expect(await shell.screen.waitFor(/open:\d/)).toContain("open:0");
  const child = spawn("sh", ["-c", `exit $(${count})`], { stdio: withoutPtys() });
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("the terminal after the last is refused by name", async () => {
  await using server = await rig();
  const open = () => server.terminals.open({ kind: "shell", env: { SHELL: "true", PATH: "/usr/bin:/bin" } });
  const results = await Promise.allSettled(Array.from({ length: limits.terminalsPerServer }, open));
  expect(results.filter(({ status }) => status === "rejected")).toMatchObject([
    { reason: { code: "too_many_terminals", message: expect.stringContaining("64 terminals") } },
  ]);
});
