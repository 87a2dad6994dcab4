import { visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { typeset } from "../../server/tui/transcript/markdown/latex.ts";
import {
  call,
  diffOf,
  loadRenderers,
  Pane,
  plain,
  prompt,
  renderDiff,
  reply,
  result,
  started,
  theme,
  turnEnd,
} from "./pane.ts";

beforeAll(loadRenderers);

const options = { seed: 7, numRuns: 200 };
const fragments = [
  ...["\n", "\n", "\n\n", "\r\n", "\r", " ", "  ", "\t", "word ", "a-very-long-word-that-has-no-break-in-it-at-all"],
  ...["\n# ", "\n- ", "\n  - ", "\n10. ", "\n> ", "> ", "- [x] ", "\n---\n", "\n```ts\n", "\n```\n", "~~~", "/*", '"'],
  ...[
    "$",
    "$x^2$",
    "\n$$",
    "$$\n",
    "\\(",
    "\\)",
    "\n\\[",
    "\\]",
    "\\frac{a}{",
    "}",
    "\n```math\n",
    "\n===\n",
    "\n    ",
  ],
  ...[
    "\n$$\\frac{\x1b[2J漢}{\t}$$\n",
    "\n[r]: https://r.test\n",
    "[r]",
    "\n> [!TIP]\n",
    "\n```mermaid\ngraph LR\nA[",
    "]-->B\n```\n",
  ],
  ...["\n```mermaid\ngraph LR\nA[👩‍👩‍👧 #27;&#27;\u202e]-->|❤️|B[漢字]\n```\n"],
  ...["*", "**", "_", "~~", "`", "\\", "[", "](", ")", "<b>", "<br>", "|", "\n| a | b |\n|:-:|--:|\n", "\n| c | d |"],
  ...[
    "https://example.com/",
    "[x](javascript:alert(1))",
    "[x](https://example.com/\x1b[2J)",
    "&#27;[2J",
    "&#x9b;",
    "&#10;",
  ],
  ...[
    "\x1b[2J",
    "\x1b[31m",
    "\x1b]52;c;aGk=\x07",
    "\x9b",
    "\0",
    "\u202e",
    "\ud83d",
    "漢字",
    "👩‍👩‍👧",
    "✅",
    "❤️",
    "e\u0301",
    "🇳🇴",
  ],
];
const text = fc
  .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...fragments) }, fc.string({ maxLength: 6 })), {
    size: "medium",
  })
  .map((parts) => parts.join(""));
const width = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 36, max: 246 }));
const cuts = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });

/** Our styles use no basic colour, so the `[31m` among the fragments would show up here. */
const OURS = /\x1b\[(?:[34]8;2;\d+;\d+;\d+|[1349]|2[2349]|[34]9)m|\x1b\]8;;(?:(?:https?|mailto):[!-~]+)?\x1b\\/g;

function expectSafe(lines: string[], width: number) {
  const faulty = (line: string) =>
    /[\x00-\x1f\x7f-\x9f\u202e]/.test(line.replace(OURS, "")) || !line.isWellFormed() || visibleWidth(line) > width;
  expect(lines.filter(faulty)).toEqual([]);
}

function* split(source: string, sizes: number[]) {
  for (let at = 0, turn = 0; at < source.length; turn++) {
    const size = sizes[turn % sizes.length];
    yield source.slice(at, at + size);
    at += size;
  }
}

test("any reply, however it is split, stays text inside the pane and looks as if it had come at once", () => {
  fc.assert(
    fc.property(text, width, cuts, (source, width, sizes) => {
      const live = new Pane([], width, 40);
      for (const delta of split(source, sizes)) expectSafe(live.stream(delta).styled(), width);
      expect(live.styled()).toEqual(new Pane([], width, 40).stream(source).styled());
      expect(live.add(reply(source)).styled()).toEqual(new Pane([reply(source)], width, 40).styled());
      expectSafe(live.styled(), width);
    }),
    options,
  );
});

test("any text in any other place stays text inside the pane, folded, expanded or selected", () => {
  fc.assert(
    fc.property(text, width, (source, width) => {
      const hunk = { oldStart: 998, newStart: 1, lines: source.split("\n").map((line, at) => "+- "[at % 3] + line) };
      const diff = diffOf([hunk, hunk]);
      const pane = new Pane([prompt(source), reply("", { reasoning: source })], width, 150)
        .add(call(source, "unknown", source), result({ status: "failed", text: source }))
        .add(call("read_file", "filesystem.read", source))
        .add(result({ status: "ok", text: source, view: { kind: "summary", summary: source } }))
        .add(call("edit_file", "filesystem.write", source), result({ status: "ok", text: "", view: diff }))
        .add(turnEnd("failed", { message: source, detail: source }), call("bash", "shell", source), started);
      pane.pane.apply({ type: "tool_output", callId: "call", text: source });
      expectSafe(pane.styled(), width);
      pane.pane.toggleDetails();
      expect(pane.copyAll() ?? "").not.toMatch(/[\x00-\x08\x0b-\x1f]/);
      expectSafe(pane.styled(), width);
      expect(pane.styled()).toHaveLength(150);
      if (width >= 8) expectSafe(renderDiff(diff, width, theme), width);
    }),
    { ...options, numRuns: 100 },
  );
});

test("code is copied as its source at any width", () => {
  const line = fc.array(
    fc.constantFrom("\t", " ", "   ", "x", "const ", "/*", "*/", "'", "漢", "👍", "<a>&amp;", "y".repeat(30)),
  );
  const code = fc
    .array(line, { maxLength: 6 })
    .map((lines) => ["a", ...lines.map((parts) => parts.join("")), "z"].join("\n"));
  fc.assert(
    fc.property(code, fc.integer({ min: 20, max: 100 }), (source, width) => {
      expect(new Pane([reply(`\`\`\`ts\n${source}\n\`\`\``)], width, 200).copyAll()).toBe(source);
    }),
    options,
  );
});

test("rows that are done do not change as more text arrives", () => {
  const source = [
    "# A title\n\nSome **bold text that runs on for long enough to wrap, twice over, in this narrow pane** and `a long piece of code that also wraps around` here.",
    "1. One *thing* to do\n   - nested [a link](https://example.com)\n\n   ```ts\n   /* a comment\n   that goes on */\n   const a = `x`;\n   ```\n2. Two",
    "> A quote\n> that goes on\n\n---\n\nThe end.",
  ].join("\n\n");
  const final = new Pane([], 36, 60).stream(source).styled();
  const live = new Pane([], 36, 60);
  for (const character of source) {
    const rows = live.stream(character).styled();
    // The last word may still move down a row.
    const done = Math.max(0, rows.findLastIndex((row) => plain(row) !== "") - 1);
    expect(rows.slice(0, done)).toEqual(final.slice(0, done));
    expect(live.text()).not.toMatch(/\*\*|``|\]\(|#/);
  }
});

test("no formula throws, or shows the renderer's own marks", () => {
  const environments = ["aligned", "cases", "pmatrix", "array"].flatMap((name) => [
    `\\begin{${name}}`,
    `\\end{${name}}`,
  ]);
  const commands = ["frac", "sqrt", "sum", "lim", "left(", "not", "text", "hat", "sin", "mathbb", "\\", "!", " "];
  const marks = [
    ..."{}[]^_&x1=. \n",
    "{}",
    "{x}",
    "{\\frac12}",
    ...environments,
    ...commands.map((name) => `\\${name}`),
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...marks), { maxLength: 9, size: "max" }), fc.boolean(), (parts, display) => {
      expect(typeset(parts.join(""), display)?.join("") ?? "").not.toMatch(/[\p{Co}\0]/u);
    }),
    { ...options, numRuns: 5000 },
  );
});
