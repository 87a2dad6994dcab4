import { expect, test } from "vitest";
import { identifyProcess } from "../../server/base/processes.ts";
import { calls, type Step, says } from "../model/index.ts";
import { type App, keys, launch } from "../support/terminal.ts";
import { click, gated, typed as press } from "../tui/helpers.ts";
import { inARow, runJson } from "./support.ts";

const F1 = "\x1bOP";
const BAD = "~/.icode/workflows/bad.ts";
async function trust(app: App) {
  await app.screen.waitFor("Not trusted yet");
  await press(app, "t", "no sandbox");
  app.type(keys.down + keys.enter);
}
const titled = (app: App, title: string) => expect.poll(() => app.screen.title).toBe(`${title} · icode`);

test("bad workflows are named on the screen, and a run is retried, cancelled, mended and resumed", async () => {
  const good =
    'code("good", ({ text }) => { fs.appendFileSync("runs", "x"); return { text: "kept " + text, data: { n: 42 } } })';
  await using app = await launch({ cols: 100, rows: 30, files: { [BAD]: inARow('code("a", (: => 1)') } });
  const write = (bad: string) => app.box.writeFiles({ [BAD]: inARow(good, bad) });
  await app.screen.waitFor("Scripted");
  await press(app, "/workflow bad\r", /3 {2}w\.code\("a"/);
  await trust(app);
  await app.screen.waitFor(/bad\.ts:3:\d+: SyntaxError/);
  app.box.writeFiles({ [BAD]: inARow('agent("a")', 'agent("a")') });
  app.type("r");
  await trust(app);
  await app.screen.waitFor(/bad\.ts:4:\d+: There are two nodes/);

  write('code("spin", (_, { attempt }) => { while (attempt === 1); process.exit(3) }, { timeout: 0.3 })');
  app.type("r");
  await trust(app);
  await app.screen.waitFor(/○ good.*▸.*○ spin/);
  await press(app, "s", "Start a run");
  await press(app, "this\r", /"spin" did not finish.*endless/);
  await titled(app, "! In a row");
  click(app, "Chat");
  await press(app, "still typing", /Workflow !.*still typing/s);
  click(app, "Workflow");
  await app.screen.waitFor("Waiting for Retry");
  await press(app, "r", /"spin" called process\.exit\(3\).*Process lost/s);
  await titled(app, "✗ In a row");

  const resumeWith = async (bad: string) => {
    write(bad);
    app.type("r");
    await trust(app);
    await app.screen.waitFor("The source has changed");
    app.type(keys.down + keys.enter);
  };
  await resumeWith('code("spin", () => "x".repeat(5e6))');
  await app.screen.waitFor(/"spin" is too large.*✗ Failed/s);
  await resumeWith(
    'code("spin", (_, { emit }) => { fs.writeFileSync("pid", String(process.pid)); emit("\\x1b[2Jbusy"); return new Promise(() => {}) })',
  );
  await app.screen.waitFor("�[2Jbusy");
  await press(app, "x", "Cancel the run?");
  await press(app, keys.down + keys.enter, "■ Cancelled");

  await press(app, keys.enter, /attempt 1 +attempt 2 +attempt 3 +attempt 4/);
  click(app, "attempt 1");
  await app.screen.waitFor("did not finish");
  await press(app, keys.escape, "Source");
  click(app, "good");
  await app.screen.waitFor(/good {2}Done.*kept this/s);
  await press(app, keys.enter + keys.tab + keys.tab, '"n": 42');
  await press(app, F1, /■ In a row +1 run/);
  await press(app, keys.enter, "■ Cancelled");

  // The last attempt's output is still on the screen, so only the file shows that another has begun.
  app.box.writeFiles({ pid: "" });
  await press(app, "r", "�[2Jbusy");
  await expect.poll(() => app.readFile("pid")).toMatch(/\d/);
  const worker = Number(await app.readFile("pid"));
  app.type(keys.ctrl("q"));
  expect((await app.exited).code).toBe(0);
  await expect.poll(() => identifyProcess(worker)).toBeUndefined();
  expect((await runJson(app.box, "runs")).runs).toMatchObject([{ outcome: "cancelled" }]);
  expect(await app.readFile("runs")).toBe("x");
});

test("the demo asks, its agents' approvals and the chat's take turns, and it ends on its output", async () => {
  const chat = gated(calls("bash", { command: "touch chat" }));
  const model: Step = (reply, request) => {
    const [, part] = /Your task: find out (what|how the code)/.exec(request.raw) ?? [];
    const call =
      request.userTexts[0] === "hello" ? chat.step : part && calls("read_file", { path: `.env.${part.length}` });
    const text = request.raw.includes("reply APPROVED") ? "APPROVED" : "A **fine** project.";
    return (call && !request.toolResults.length ? call : says(text))(reply, request);
  };
  await using app = await launch({ cols: 60, rows: 20, model, files: { ".env.4": "first", ".env.12": "second" } });
  await app.screen.waitFor("Scripted");
  await press(app, "hello\r", "One moment");
  await press(app, "/workflow demo-workflow\r", "Ready");
  const { y } = app.screen.find("depth");
  for (let drags = 0; drags < 2; drags++) app.drag({ x: 55, y }, { x: 5, y });
  await app.screen.waitFor("introduction");
  await press(app, "s", "Start a run");
  await press(app, keys.enter, "How closely");
  await expect.poll(() => app.screen.title).toMatch(/^\? /);
  click(app, "Deep");
  await press(app, keys.enter, /(purpose|structure) asks/);
  chat.release();

  const subject = /touch chat|\.env\.\d+/;
  const asked = [];
  while (asked.length < 3) {
    const [shown] = subject.exec((await app.screen.waitFor(/Approve/)).split(/╭─/).at(-1));
    asked.push(shown);
    app.type(shown === ".env.4" ? "n" : "y");
    await app.screen.waitFor((text) => !text.includes("Approve") || !text.split(/╭─/).at(-1).includes(shown));
  }
  expect(asked.sort()).toEqual([".env.12", ".env.4", "touch chat"]);
  await app.screen.waitFor(/A fine project\..*✓ Completed/s);
  await expect.poll(() => app.readFile("chat")).toBe("");
  const results = app.model.requests.flatMap(({ toolResults }) => toolResults).join("\n");
  expect(results.match(/first|second|declined/g).sort()).toEqual(["declined", "second"]);
});
