import { appendFileSync, linkSync, readdirSync, statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { icode, type Sandbox, sandbox } from "../support/sandbox.ts";
import { isRunning } from "./workshop.ts";

const results = (box: Sandbox) => box.model.requests.at(-1)?.toolResults ?? [];

test("the agent finds, reads, fixes and checks a file saved on Windows", async () => {
  await using box = await sandbox({
    git: true,
    files: {
      "src/sum.js": "\ufeffconst sum = (a, b) =>\r\n\ta - b;\r\nconsole.log(sum(2, 3));\r\n",
      ".env": "KEY=hush\n",
    },
    model: [
      calls("glob", { pattern: "*.js" }),
      calls("grep", { pattern: "a - b", context_lines: 0 }),
      calls("read_file", { path: "src/sum.js", limit: 1 }),
      calls("edit_file", { path: "src/sum.js", old_string: "=>\n\ta - b", new_string: "=>\n\ta + b" }),
      calls("bash", { command: "node src/sum.js" }),
      calls("bash", { command: "node src/sum.js && sh -c 'cat .e*'" }),
      says("Fixed."),
    ],
  });
  expect(await box.run(["run", "fix the sum"])).toMatchObject({ code: 0, stdout: "Fixed.\n" });
  expect(results(box)).toEqual([
    "src/sum.js",
    "src/sum.js\n2:\ta - b;",
    expect.stringContaining("\n1|const sum = (a, b) =>\n[Continue with offset=2.]"),
    expect.stringContaining("-\ta - b;\n+\ta + b;"),
    "5\n[exit_code: 0]",
    expect.stringContaining(".env is an environment file"),
  ]);
  expect(await box.readFile("src/sum.js")).toBe(
    "\ufeffconst sum = (a, b) =>\r\n\ta + b;\r\nconsole.log(sum(2, 3));\r\n",
  );
});

test("a write that runs out of space leaves the old content, and nothing else", async () => {
  const old = "x\n".repeat(1000);
  const grow = (path: string) =>
    calls("edit_file", { path, old_string: "x", new_string: "y".repeat(1000), replace_all: true });
  await using box = await sandbox({
    files: { plain: old, linked: old },
    model: [grow("plain"), grow("linked"), says("No room.")],
  });
  linkSync(box.path("linked"), box.path("twin"));
  await box.run(["run", "go"], { command: ["sh", "-c", 'ulimit -f 400; exec "$@"', "sh", ...icode] });
  expect(results(box)).toEqual(Array(2).fill(expect.stringMatching(/^Could not write .* size limit/)));
  expect([await box.readFile("plain"), await box.readFile("linked")]).toEqual([old, old]);
  expect(readdirSync(box.project).sort()).toEqual(["linked", "plain", "twin"]);
});

test("what a command left running ends even if the program exits without tidying up", async () => {
  await using box = await sandbox({
    files: { "~/quit.cjs": 'process.on("SIGUSR2", () => process.exit(9));' },
    model: [calls("bash", { command: "trap '' TERM; sleep 600 & echo $!" }), () => new Promise(() => {})],
  });
  const run = box.spawn(["run", "go"], { stdin: "", env: { NODE_OPTIONS: `--require ${box.path("~/quit.cjs")}` } });
  await expect.poll(() => results(box)).toHaveLength(1);
  const pid = Number.parseInt(results(box)[0] ?? "", 10);
  expect(isRunning(pid)).toBe(true);
  run.child.kill("SIGUSR2");
  expect((await run.exited).code).toBe(9);
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test.runIf(process.platform === "linux")("a gigabyte of file or of output costs under 50 MB of memory", async () => {
  await using box = await sandbox({ files: { small: "a\nb\n", big: "text ".repeat(20_000) } });
  truncateSync(box.path("big"), 1e9);
  appendFileSync(box.path("big"), "\nlast\n");
  async function peakMb(path: string) {
    box.model.play([calls("read_file", { path, offset: 2 }), calls("bash", { command: `cat ${path}` }), says("Done.")]);
    const { stderr } = await box.run(["run", "go"], {
      env: { NODE_OPTIONS: `--require ${import.meta.dirname}/../support/peak-memory.cjs` },
    });
    return Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024;
  }
  const baseline = await peakMb("small");
  expect((await peakMb("big")) - baseline).toBeLessThan(50);
  const [read, output = ""] = results(box);
  expect(read).toMatch(/\n2\|last$/);
  expect(output).toMatch(/^text .*\nlast\n\[exit_code: 0\]$/s);
  expect(statSync(/32 MiB are saved in (\S+\.log)/.exec(output)?.[1] ?? "").size).toBe(32 << 20);
});
