import { existsSync, readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { createTheme } from "../../server/tui/themes.ts";
import { calls, replies, says, words } from "../model/index.ts";
import { icode, sandbox } from "../support/sandbox.ts";
import { type App, keys, launch } from "../support/terminal.ts";
import { click, holds, ready, waitForInput } from "./helpers.ts";

const numbered = (count: number, from = 0) =>
  Array.from({ length: count }, (_, n) => `Paragraph ${from + n}.\n\n`).join("");

function expectRestored(app: App) {
  const { modes, buffer } = app.screen.xterm;
  expect(buffer.active.type).toBe("normal");
  expect(modes).toMatchObject({ mouseTrackingMode: "none", bracketedPasteMode: false, wraparoundMode: true });
  expect(app.output.lastIndexOf("\x1b[?25h")).toBeGreaterThan(app.output.lastIndexOf("\x1b[?25l"));
  expect(app.screen.text()).not.toMatch(/^\s+at /m);
}

test("the layout holds at every size", async () => {
  await using app = await ready({ git: true, model: [says("Wide 漢字 and 👩‍👩‍👧 and ✅ end.")] });
  expect(app.screen.text()).toMatch(
    /icode \d[\s\S]*Manual approval[\s\S]*What shall we work on\?[\s\S]*project · main/,
  );
  app.type("hello ✅\r");
  await app.screen.waitFor("✓ Done");
  for (const [cols, rows] of [
    [40, 20],
    [250, 60],
    [20, 5],
    [5, 2],
    [80, 24],
  ]) {
    app.resize(cols, rows);
    if (cols < 40) {
      app.type("z");
      await app.screen.waitFor("❯ z");
      continue;
    }
    await app.screen.waitFor(() =>
      Array.from({ length: rows - 2 }, (_, y) => y + 1).every(
        (y) => y === rows - 5 || /[│╮╯]/.test(app.screen.cell({ x: cols - 1, y }).text),
      ),
    );
    expect(app.screen.text()).toContain("end.");
  }
});

test.each([
  ["a light terminal", { background: "#ffffff" }, createTheme("light").palette.background],
  ["ICODE_THEME", { background: "#ffffff", env: { ICODE_THEME: "icode" } }, createTheme("icode").palette.background],
  ["256 colours", { env: { COLORTERM: undefined } }, 233],
  ["NO_COLOR", { env: { NO_COLOR: "1" } }, undefined],
])("the theme follows %s", async (_, options, background) => {
  await using app = await ready(options);
  await app.screen.waitFor(() => app.screen.cell({ x: 5, y: 5 }).bg === background);
});

test("escape sequences from the user, the model and tools are only shown", async () => {
  const hostile = "\x1b[2J\x1b]52;c;aGk=\x07\x1b]0;owned\x07\x9b6n";
  await using app = await ready({
    files: { "a.txt": hostile },
    model: [
      replies({ reasoning: hostile, text: hostile, calls: [{ name: "read_file", args: { path: "a.txt" } }] }),
      says("Over."),
    ],
  });
  app.paste(hostile);
  app.type(`\r${keys.ctrl("x")}`);
  await app.screen.waitFor("Over.");
  expect(app.screen.text()).toContain("�[2J�]52");
  expect(app.output).not.toMatch(/\x1b\[2J|\x1b\]52|\x1b\]0;owned|\x9b/);
});

test("a long reply is drawn as changes, in synchronized frames, within the byte budget", async () => {
  const sentence = (n: number) =>
    `Step ${n} reads **the file**, checks \`value${n * 7}\` and then writes the result back. `;
  const text = Array.from({ length: 260 }, (_, n) => sentence(n) + (n % 4 === 3 ? "\n\n" : "")).join("");
  await using app = await ready({ cols: 120, rows: 40 });
  app.model.play([
    async (reply) => {
      // Each batch waits to be seen, so that there are many frames however slow the machine is.
      const deltas = words(text);
      for (let at = 0; at < deltas.length; at += 30) {
        const seen = new Promise((resolve) => app.screen.changes.once("change", resolve));
        for (const delta of deltas.slice(at, at + 30)) reply.text(delta);
        await seen;
      }
    },
  ]);
  const start = app.output.length;
  app.type("go\r");
  await app.screen.waitFor("✓ Done");
  // The last piece may be only half read.
  const wholePieces = /\x1b\[\?2026h[\s\S]*?\x1b\[\?2026l|\x1b\]9;.*?\x07\x07|\x1b\]2;.*?\x07/g;
  await expect.poll(() => app.output.slice(start).replace(wholePieces, "")).toBe("");
  const output = app.output.slice(start);
  expect(text.length).toBeGreaterThan(20_000);
  expect(output).toMatch(/\x1b\[\d+;\d+r\x1b\[\d+S/);
  expect(output).not.toMatch(/\x1b\[[23]?J/);
  expect(Buffer.byteLength(output)).toBeLessThan(148_000);
  expect(deflateRawSync(output).length).toBeLessThan(59_000);
});

test("in a long conversation a key redraws only itself", async () => {
  await using app = await ready({ model: [says(numbered(800))] });
  app.type("go\r");
  await app.screen.waitFor((text) => text.includes("✓ Done") && app.screen.title.startsWith("✓"));
  app.type("a");
  await waitForInput(app, "a");
  const start = app.output.length;
  app.type("b");
  await waitForInput(app, "ab");
  expect(app.output.slice(start).replace(/\x1b\[[\d;?]*[a-zA-Z]/g, "")).toBe("b");
});

test("scrolled up, the view holds while text arrives; a drag copies the source", async () => {
  const first = holds(numbered(40));
  await using app = await ready({
    model: [
      async (reply, request) => {
        await first.step(reply, request);
        reply.text(`${numbered(20, 40)}\`\`\`js\nif (a) {\n  b();\n}\n\`\`\``);
      },
    ],
  });
  app.type("go\r");
  await app.screen.waitFor("Paragraph 39.");
  app.type(keys.pageUp);
  app.wheel("up", { x: 10, y: 5 });
  app.type("x");
  await waitForInput(app, "x");
  const before = app.screen.lines().slice(2, 20);
  first.release();
  await app.screen.waitFor("✓ Done");
  expect(app.screen.lines().slice(2, 20)).toEqual(before);
  click(app, "↓ Latest");
  await app.screen.waitFor("b();");
  app.drag(app.screen.find("if (a)"), { x: 90, y: app.screen.find("b();").y + 1 });
  await app.screen.waitFor("clipboard");
  const copied = /\x1b\]52;c;(.*?)\x07/.exec(app.output)?.[1] ?? "";
  expect(Buffer.from(copied, "base64").toString()).toBe("if (a) {\n  b();\n}");
});

test("leaving restores the terminal and says how to resume", async () => {
  await using app = await ready({ model: [says("Remember me.")] });
  app.type("go\r");
  await app.screen.waitFor("Remember me.");
  click(app, "Ctrl+Q");
  expect((await app.exited).code).toBe(0);
  expectRestored(app);
  const id = /icode -s (\w+)/.exec(app.screen.text())?.[1] ?? "";
  await using again = await launch({ box: app.box, args: ["-s", id] });
  await again.screen.waitFor("Remember me.");
});

// Stands in for a bug: it throws from outside any of icode's own handlers.
const crashHook = 'process.on("SIGUSR2", () => { throw new Error("boom"); });';

test.concurrent.each([
  ["SIGTERM", 143],
  ["SIGINT", 130],
  ["SIGHUP", 129],
  ["SIGUSR2", 1],
] as const)("%s restores the terminal and stops children", async (signal, code) => {
  await using app = await ready({
    files: { "crash.cjs": crashHook },
    command: [icode[0], "--require", "./crash.cjs", icode[1]],
    model: [calls("bash", { command: "echo $$ > pid; echo ready$((1+1)); exec sleep 600", reason: "to wait" })],
  });
  app.type("go\r");
  await app.screen.waitFor("Y Approve");
  click(app, "Y Approve");
  await app.screen.waitFor("ready2");
  const pid = Number(await app.readFile("pid"));
  app.kill(signal);
  expect((await app.exited).code).toBe(code);
  expectRestored(app);
  if (code === 1) expect(app.screen.text()).toContain("unexpected error");
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 30_000);
});

test("closing the terminal ends the program", async () => {
  await using app = await ready();
  (app.pty as unknown as { destroy(): void }).destroy();
  expect(await app.exited).toEqual({ code: 129, signal: 0 });
});

test("a session that cannot be opened is explained on a restored terminal", async () => {
  await using app = await launch({ args: ["-s", "0123456789ab"] });
  expect((await app.exited).code).toBe(1);
  expectRestored(app);
  expect(app.screen.text()).toContain("0123456789ab");
});

test("without a terminal it points to icode run", async () => {
  await using box = await sandbox();
  expect(await box.run([])).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("icode run") });
});

test("no timer runs when idle", async () => {
  const report = 'require("fs").writeFileSync("timers", String(process.getActiveResourcesInfo().includes("Timeout")))';
  await using app = await ready({
    files: { "report.cjs": `process.on("SIGUSR2", () => ${report});` },
    command: [icode[0], "--require", "./report.cjs", icode[1]],
    model: [says("Resting.")],
  });
  app.type("go\r");
  await app.screen.waitFor("✓ Done");
  const path = app.box.path("timers");
  await vi.waitFor(() => {
    app.kill("SIGUSR2");
    expect(existsSync(path) && readFileSync(path, "utf8")).toBe("false");
  }, 30_000);
});
