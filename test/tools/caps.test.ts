import { existsSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Cap } from "../../server/tools/cap.ts";
import { drive } from "../agent/harness.ts";
import { calls, replies, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { workshop } from "./workshop.ts";

const caps = (chars: number, bytes: number) =>
  `context:\n  tool_output_max_chars: ${chars}\n  tool_output_max_bytes: ${bytes}\n`;
const long = Array.from({ length: 1500 }, (_, line) => `line ${line} ${"字".repeat(20)}\n`).join("");

test("a capped text fits both caps, stays well-formed and keeps both ends", () => {
  const text = fc.array(fc.tuple(fc.constantFrom("a", "é", "字", "😀", "\n"), fc.nat(900)), { maxLength: 8 });
  fc.assert(
    fc.property(
      text,
      fc.integer({ min: 200, max: 3000 }),
      fc.integer({ min: 200, max: 3000 }),
      (runs, chars, bytes) => {
        const whole = `<${runs.map(([piece, times]) => piece.repeat(times)).join("")}>`;
        const capped = new Cap({
          "context.tool_output_max_chars": chars,
          "context.tool_output_max_bytes": bytes,
        }).apply(whole);
        expect([
          capped.length <= chars,
          Buffer.byteLength(capped) <= bytes,
          capped.isWellFormed(),
          /^<.*>$/s.test(capped),
        ]).not.toContain(false);
      },
    ),
    { seed: 5, numRuns: 200 },
  );
});

test("each tool pages or cuts to the cap that is set, and says how to read on", async () => {
  await using shop = await workshop({ files: { long, "~/.icode/settings.yaml": caps(0, 3000) } });
  const results = [
    await shop.call("read_file", { path: "long" }),
    await shop.call("grep", { pattern: "line", max_results: 100 }),
    await shop.call("bash", { command: "head -n 60 long" }),
  ].map(({ text }) => text);
  expect(results.map((text) => Buffer.byteLength(text) <= 3000)).toEqual([true, true, true]);
  expect(results[0]).toMatch(/^[^…]*\[Continue with offset=\d+\.\]$/);
  expect(results[1]).toMatch(/^[^…]*\[Stopped after \d+/);
  expect(await shop.readFile(/saved in (\S+\.log)/.exec(results[2])?.[1])).toMatch(/^line 0 .*line 59 字+\n$/s);
});

test("with the caps off, only the context's budget bounds a result", async () => {
  for (const [window, ending] of [
    [1_000_000, /line 1499 字+$/],
    [32_000, /Continue with offset=\d{3}\.\]$/],
  ]) {
    await using box = await sandbox({
      profile: { max_context_tokens: window },
      files: { long, "~/.icode/settings.yaml": caps(0, 0) },
      model: [calls("read_file", { path: "long" }), says("Read.")],
    });
    const core = await drive(box);
    core.prompt("read");
    await core.idle();
    expect(core.entries("tool_result")[0].result.text).toMatch(ending);
  }
});

test("the first request stays under 12 kB; two lists fail; an unanswered question times out", async () => {
  const list = { name: "todo_write", args: { todos: [{ content: "One" }] } };
  await using box = await sandbox({
    profile: { vision: true },
    files: { "~/.icode/settings.yaml": "tools:\n  ask_user:\n    timeout_seconds: 1\n" },
    model: [
      replies({ calls: [list, list, { name: "ask_user", args: { questions: [{ question: "Well?" }] } }] }),
      says("Fine."),
    ],
  });
  const core = await drive(box);
  core.prompt("go");
  await core.next("questions_closed");
  await core.idle();
  expect(Buffer.byteLength(JSON.stringify(box.model.requests[0].body))).toBeLessThan(12_000);
  expect(box.model.requests[1].toolResults.join("\n")).toMatch(
    /^(The list is unchanged.*\n){2}Nobody answered within 1 s/,
  );
});

test("a wrong path gets the likely one, ignored files can be searched, and a vanished directory is not made again", async () => {
  await using shop = await workshop({
    files: {
      ...{ "lib/parse/Index.ts": "", "test/index.ts": "", ".gitignore": "built\n", "built/out.js": "" },
      "~/.icode/settings.yaml": "tools:\n  search:\n    respect_gitignore: false\n",
    },
  });
  expect((await shop.call("read_file", { path: "src/parse/index.ts" })).text).toContain(
    "Did you mean lib/parse/Index.ts, test/index.ts?",
  );
  expect((await shop.call("glob", { pattern: "*.js" })).text).toBe("built/out.js");
  rmSync(shop.project, { recursive: true });
  const attempts = {
    read_file: { path: "a" },
    write_file: { path: "a", content: "" },
    glob: { pattern: "*" },
    bash: { command: "ls" },
  };
  for (const [name, args] of Object.entries(attempts))
    expect((await shop.call(name, args)).text).toMatch(/^The working directory, .* no longer exists/);
  expect(existsSync(shop.project)).toBe(false);
});
