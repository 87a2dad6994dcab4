import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calls, type Step, says } from "../model/index.ts";
import { apiKey } from "../support/sandbox.ts";
import { type Server, startServer } from "../support/server.ts";
import { attach, type SocketViewer } from "../support/viewer.ts";
import { allEnded } from "./processes.ts";

const size = { cols: 100, rows: 36 };
const shell = (command: string) => calls("bash", { command, reason: "to check" });
const kept = (server: Server, id: string, name: string) => {
  const path = join(server.box.icodeHome, "serve/terminals", id, name);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
};
const tuiOf = (server: Server, id: string): number => JSON.parse(kept(server, id, "terminal.json")).process.pid;
const idOf = (viewer: SocketViewer) => String(viewer.all("welcome")[0]?.terminal);

async function question(viewer: SocketViewer) {
  await expect.poll(() => viewer.all("approval").at(-1)?.approval).toBeDefined();
  return viewer.all("approval").at(-1)?.approval as { id: string; subject: string };
}

async function click(viewer: SocketViewer, text: string) {
  await viewer.screen.waitFor(text);
  const { x, y } = viewer.screen.find(text);
  viewer.type(`\x1b[<0;${x + 1};${y + 1}M\x1b[<0;${x + 1};${y + 1}m`);
}

/** Answers by the conversation's first prompt and the number of results in it, whichever terminal asks first. */
function byPrompt(scripts: Record<string, Step[]>): Step {
  return (reply, request) => {
    const [, steps = []] = Object.entries(scripts).find(([prompt]) => request.userTexts.join().includes(prompt)) ?? [];
    return ((request.tools.length > 0 && steps[request.toolResults.length]) || says("A title"))(reply, request);
  };
}

test.each(["the server", "each TUI", "both"])(
  "after SIGKILL of %s in mid-turn, every terminal carries on with its own session",
  async (victim) => {
    const reportsResult: Step = (reply, { toolResults }) => reply.text(`Heard: ${toolResults[0]}`);
    const model = byPrompt({
      "run the job": [shell("echo $$ >> runs; exec sleep 60"), reportsResult],
      "make the file": [shell("touch made"), says("Made it.")],
    });
    await using server = await startServer({ model });
    let running = await server.attach({ size });
    const second = (await server.api("POST api/terminals", { kind: "agent" })).body.id;
    let asking = await server.attach({ size, terminal: second });
    const ids = [idOf(running), second];
    await Promise.all([running.compose("run the job"), asking.compose("make the file")]);
    running.send({ type: "answer", approvalId: (await question(running)).id, approved: true });
    await expect.poll(() => server.box.readFile("runs").catch(() => "")).toMatch(/\n/);
    await running.screen.waitForGone("Run this command?");
    running.type("an unsent draft");
    await expect.poll(() => kept(server, ids[0], "desk.json")).toContain("an unsent draft");
    const before = await question(asking);

    const tuis = ids.map((id) => tuiOf(server, id));
    // Stopped first, the server cannot restart them before it dies too.
    if (victim === "both") server.process.child.kill("SIGSTOP");
    if (victim !== "the server") for (const pid of tuis) process.kill(pid, "SIGKILL");
    if (victim === "each TUI") await Promise.all([running.next("started"), asking.next("started")]);
    else await server.stop("SIGKILL");
    const job = Number(await server.box.readFile("runs"));
    if (victim === "the server") await allEnded([...tuis, job]);
    if (victim !== "each TUI") {
      await server.start();
      [running, asking] = await Promise.all(ids.map((terminal) => server.attach({ size, terminal })));
    }

    await running.screen.waitFor(/run the job.*Heard: Interrupted while running.*an unsent draft/s);
    await allEnded([...tuis, job]);
    expect(await server.box.readFile("runs")).toBe(`${job}\n`);
    const again = await question(asking);
    expect([again.subject, again.id === before.id]).toEqual([before.subject, false]);
    expect(existsSync(server.box.path("made"))).toBe(false);
    asking.send({ type: "answer", approvalId: again.id, approved: true });
    expect(await asking.screen.waitFor(/make the file.*Made it\./s)).not.toContain("run the job");
    expect((await server.api("GET api/status")).body.terminals).toMatchObject(ids.map((id) => ({ id })));
  },
);

test("guests of the real TUI suggest, approve and watch one session, and no token is left anywhere", async () => {
  const model = byPrompt({ "look around": [shell("env > seen"), says("Looked.")], SECRET: [says("A SECRET reply.")] });
  await using server = await startServer({ model });
  const owner = await server.attach({ size });
  const links = [await server.share("suggest"), await server.share("drive")];
  const [sam, dee] = [await attach(links[0].link, { name: "Sam" }), await attach(links[1].link, { name: "Dee" })];
  expect(await sam.compose("look around")).toBeUndefined();
  await owner.screen.waitFor(/Sam suggests.*look around/s);
  await click(owner, "Accept");
  expect(await sam.next("suggestion")).toMatchObject({ outcome: "accepted" });
  dee.send({ type: "answer", approvalId: (await question(dee)).id, approved: true });
  await sam.screen.waitFor("Looked.");
  await expect.poll(() => sam.screen.text() === owner.screen.text()).toBe(true);

  // Sent and wrapped, or half typed.
  await owner.compose(`${server.link} ${"x".repeat(40)}${links[1].token}`);
  owner.type(`key ${apiKey.slice(0, -1)}`);
  await sam.screen.waitFor(/#token=•+.*key •+/s);
  for (const secret of [server.token, links[1].token, apiKey]) {
    for (const end of [secret.slice(0, 12), secret.slice(-13, -1)]) {
      expect(String(Buffer.concat(sam.frames))).not.toContain(end);
    }
  }
  await expect.poll(() => owner.all("status").at(-1)?.state).toBe("idle");

  await sam.compose("an idea for the first session");
  await owner.compose("/new");
  await sam.next("hidden");
  const vic = await attach((await server.share("view")).link);
  await click(owner, "Dismiss");
  await vic.screen.waitFor("Scripted");
  expect(String(Buffer.concat(vic.frames))).not.toContain("idea");
  await owner.compose("a SECRET plan");
  await dee.screen.waitFor("A SECRET reply.");
  await owner.compose("/exit");
  expect(await owner.next("exited")).toMatchObject({ code: 0 });
  await sam.sync();
  expect(String(Buffer.concat(sam.frames))).not.toMatch(/SECRET|icode -s/);

  const audit = await server.box.readFile("~/.icode/serve/audit.jsonl");
  expect(audit).toMatch(/"suggestion_accepted".*"from":"Sam".*\n.*"approval_answered".*"who":"Dee"/);
  const written = [
    audit,
    await server.box.readFile("seen"),
    kept(server, idOf(owner), "terminal.json"),
    server.process.output.stderr,
  ];
  for (const { token } of [server, ...links]) expect(written.join()).not.toContain(token);
});

test("a driver's prompts name them, their choices are not saved, and what was sent does not come back", async () => {
  let desk = "";
  const readsDesk: Step = (reply, request) => {
    desk = kept(server, idOf(dee), "desk.json");
    return shell("touch made")(reply, request);
  };
  await using server = await startServer({ model: [says("Hello."), readsDesk, says("Made it.")] });
  const dee = await attach((await server.share("drive")).link, { name: "Dee", size });
  await dee.compose("hello");
  await dee.screen.waitFor(/Hello\..*Done/s);
  dee.type("make it");
  await expect.poll(() => kept(server, idOf(dee), "desk.json")).toContain("make it");
  dee.type("\r");
  await click(dee, "Remember");
  expect(desk).not.toContain("make it");
  expect(server.box.model.requests[1]?.userTexts.at(-1)).toContain("[From Dee, a guest]\nmake it");
  await dee.screen.waitFor(/this session/i);
  await click(dee, "This session");
  expect(await dee.screen.waitForGone(/this session/i)).not.toMatch(/this project/i);
  await click(dee, "Approve");
  await dee.screen.waitFor("Made it.");
  expect(await server.box.readFile("~/.icode/serve/audit.jsonl")).toMatch(/"approval_answered".*"who":"Dee"/);

  dee.type("/approval auto\r");
  await dee.screen.waitFor("● Auto");
  dee.type("/exit\r");
  await dee.next("exited");
  expect(existsSync(join(server.box.icodeHome, "settings.yaml"))).toBe(false);
});

test.runIf(process.platform === "linux")(
  "a killed server takes a shell's jobs with it, and the shell comes back",
  async () => {
    // This shell does not pass a hang-up on to its jobs.
    await using server = await startServer({ env: { SHELL: "/bin/sh" } });
    const { id } = (await server.api("POST api/terminals", { kind: "shell" })).body;
    const before = await server.attach({ terminal: id });
    before.type("sleep 60 & echo pids $$ $! end\r");
    const [, ...pids] = /pids (\d+) (\d+) end/.exec(await before.screen.waitFor(/pids \d+ \d+ end/)) ?? [];
    await server.stop("SIGKILL");
    await allEnded(pids.map(Number));
    await server.start();
    const after = await server.attach({ terminal: id });
    after.type("echo $((6 * 7))\r");
    await after.screen.waitFor(/\b42\n/);
  },
);

test("a token that a shared shell prints reaches no viewer", async () => {
  await using server = await startServer({ env: { SHELL: "/bin/sh" } });
  const { id } = (await server.api("POST api/terminals", { kind: "shell" })).body;
  const guest = await attach((await server.share("view", { terminal: id })).link);
  const owner = await server.attach({ terminal: id });
  server.box.writeFiles({ link: `${server.link}\n${server.token.slice(0, 3)}` });
  owner.type("cat link; read more\r");
  // The start of a token, alone, is only text.
  await guest.screen.waitFor(`#token=[secret]\n${server.token.slice(0, 3)}`);
  expect(Buffer.concat(guest.frames).toString()).not.toContain(server.token);
});
