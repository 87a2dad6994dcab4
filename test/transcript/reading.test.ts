import { beforeAll, describe, expect, test } from "vitest";
import { copyMessages } from "../../server/tui/reading/copy.ts";
import { Messages } from "../../server/tui/reading/messages.ts";
import { wrap } from "../../server/tui/screen/wrap.ts";
import type { Ui } from "../../server/tui/ui.ts";
import { diffOf, loadRenderers, Pane, prompt, renderDiff, reply, shown, theme } from "./pane.ts";

beforeAll(loadRenderers);

const fenced = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\``;
const repeated = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

describe("Markdown", () => {
  test.each([
    ["underlined headings", "One\n===\nTwo\n---\ntext", "One\nTwo\ntext"],
    ["reference links", "[a][B] and [b]\n\n[b]: https://b.test 'x'", "a (https://b.test) and b (https://b.test)"],
    [
      "a definition that nothing uses",
      "[note]: a/b\n[x] [constructor]\n[x]: failed",
      "[note]: a/b\n[x] [constructor]\n[x]: failed",
    ],
    ["a list of ones", "1. a\n1. b\n1. c\n\ntext\n\n1. d", "1. a\n2. b\n3. c\n\ntext\n\n1. d"],
    ["an alert", "> [!WARNING]\n> Hot", "▎ Warning\n▎ Hot"],
    ["indented code with a gap", "a\n\n    b\n\n    c\n\nd", "a\n\n\n  b\n\n  c\n\n\nd"],
    ["bars in a cell", "a|b\n-|-\n`x|y`|$|z|$\n1|2|3", "a     b\n───   ───\nx|y   |z|\n1     2|3"],
    [
      "blocks in an item in a quote",
      "> - # H\n>   a|b\n>   -|-\n>   1|2\n>   ```\n>   c\n>   ```\n>   $$\n>   \\frac{1}{2}\n>   $$",
      "▎ • H\n▎   a   b\n▎   ─   ─\n▎   1   2\n▎\n▎     c\n▎\n▎     1\n▎     ─\n▎     2",
    ],
  ])("%s", (_, source, expected) => {
    expect(shown(source)).toBe(expected);
  });

  test("a comment keeps its colour past the 200th line", async () => {
    const code = `${repeated(190, () => "let a;")}\n/*\n${repeated(40, (n) => `const ${n}`)}\n*/`;
    const view = new Pane([reply(fenced("ts", code))]);
    await expect.poll(() => view.styled().at(-3)).toContain(theme.fg.faint("const 39"));
  });

  test("Chinese breaks between characters, but not before a full stop", () => {
    expect(wrap("用 icode 一二三四五。六七", 19)).toEqual(["用 icode 一二三四", "五。六七"]);
  });
});

describe("formulas", () => {
  test.each([
    ["$x^{n+1}$ and $90^\\circ$", "xⁿ⁺¹ and 90°"],
    ["\\(a_1 * b_1\\), **$\\alpha$** and $$x^2$$ too", "a₁ * b₁, α and x² too"],
    ["面积是$\\pi r^2$。", "面积是π r²。"],
    ["$$\\frac{1}{2}$$", "  1\n  ─\n  2"],
    ["So:\n\\[\n\\frac{a}{b}\n\\]\nEnd", "So:\n  a\n  ─\n  b\nEnd"],
    ["$$\na\n- b\n$$", "  a - b"],
    [fenced("math", "\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}"), "  ⎛ 1 │ 2 ⎞\n  ⎝ 3 │ 4 ⎠"],
    ["$$\\begin{aligned}a+b&=c\\\\d&=e\\\\&=f\\end{aligned}$$", "  a+b = c\n    d = e\n      = f"],
    ["$5 is **less** than $10, see \\[1\\]", "$5 is less than $10, see [1]"],
  ])("%j is drawn", (source, expected) => {
    expect(shown(source)).toBe(expected);
  });

  test.each([
    "$5-$10, $20,000 or 30$ and US$4",
    `$HOME/$USER $PATH:$ \${A}\${B} $1$2 $? $# $$ and $$`,
    "$(pwd)/$(date) $name$ $5元和6$",
    "$a *\\unknown* b$ and $\\constructor$",
    "$$\n\\unknown{*a*}\n$$",
    "$$\nnever closed",
  ])("%j stays as it is", (source) => {
    expect(shown(source, 80)).toBe(source);
  });

  test("one that is too wide is its whole source, and the user's own are never drawn", () => {
    const wide = `$$${"\\frac{abc}{def} + ".repeat(12)}z$$`;
    expect(new Pane([reply(wide)], 40).copyAll()).toBe(wide);
    expect(new Pane([prompt("$x^2$ **a**")]).text()).toBe("❯ $x^2$ **a**");
  });
});

describe("diagrams", () => {
  const chain = "graph LR\nA[First step]-->B[Second step]-->C[Third step]-->D[Fourth step]";

  test("one is source until it is complete, then drawn with a button", () => {
    const view = new Pane([], 100).stream(`\`\`\`mermaid\n${chain}\n`);
    expect(view.text()).toContain("A[First step]");
    expect(view.stream("```\n").text()).toMatch(/│ First step ├─+▶│ Second step/);
    view.drag(view.find("Open full diagram"));
    expect(view.actions).toEqual([{ kind: "diagram", source: chain }]);
  });

  test.each([
    [chain, /Fourth step[\s\S]*Turned upright/],
    [`sequenceDiagram\n${repeated(9, (n) => `P${n}->>P${n + 1}: hello`)}`, /Only a part fits/],
    ["graph TD\nA[Start --> B", /Simplified/],
    [`graph TD\nA-->|${"long ".repeat(9)}|B`, /Simplified/],
    ['pie\n"a": 1', /mermaid\n {2}pie\n {2}"a": 1$/],
  ])("%j in a narrow pane", (source, expected) => {
    expect(shown(fenced("mermaid", source), 50)).toMatch(expected);
  });
});

test.each([
  ["deep braces", `$$\n${repeated(8, () => "\\frac{".repeat(150))}\nEND\n$$`],
  ["a formula that holds the renderer's marks", "$$\\frac{\u{f0000}0\u{f0001}}{2} END$$"],
  ["a long formula", `$$\n${repeated(3000, () => "x^2 +")}\nEND\n$$`],
  ["unpaired dollars", `${"$a \\( \\[ ".repeat(10_000)} END`],
  ["a long diagram", fenced("mermaid", `graph TD\n${repeated(5000, (n) => `a${n}-->b${n}`)}\nEND`)],
  [
    "a tangled diagram",
    `${fenced("mermaid", `graph TD\n${repeated(500, (n) => `n${(n * 7) % 127}-->|l|n${(n * n) % 127}`)}`)}\nEND`,
  ],
  [
    "a screenful of short, slow diagrams",
    `${repeated(14, (n) =>
      fenced(
        "mermaid",
        `graph TD;${["a", "b", "a"]
          .map((row) =>
            Array.from({ length: 15 }, (_, k) => `${row}${k}_${n}[${"wide ".repeat(3)}]`)
              .join("&")
              .replaceAll("&", " & "),
          )
          .join("-->")}`,
      ),
    )}\nEND`,
  ],
  ["code that never closes its brackets", fenced("ts", `${repeated(998, () => "function f(a, (b) => (c, ")}\nEND`)],
  ["definitions", `${repeated(10_000, (n) => `[${n}]: a/b`)}\nEND`],
])("%s costs no freeze", (_, source) => {
  const before = process.cpuUsage();
  expect(new Pane([reply(source)]).text()).toContain("END");
  expect(process.cpuUsage(before).user).toBeLessThan(1_500_000);
});

test("a diff marks the words that changed, in the lines that belong together", () => {
  const marks = (lines: string[]) => {
    const mark = (text: string) => `«${text}»`;
    const marking = { ...theme, bg: { ...theme.bg, addedWord: mark, removedWord: mark } };
    const diff = { ...diffOf([{ oldStart: 1, newStart: 1, lines }]), path: "a.txt" };
    return renderDiff(diff, 200, marking).map((line) => line.match(/(?<=«).*?(?=»)/g) ?? []);
  };
  const lines = ["-let total = price * 2;", "-all gone", "+// a new line", "+let total = net cost * 3;", " same"];
  expect(marks(lines).slice(0, 5)).toEqual([["price", "2"], [], [], ["net cost", "3"], []]);
  expect(marks(["-今天天气很好", "+今天天气不好"]).slice(0, 2)).toEqual([["很"], ["不"]]);
  const shuffled = (sign: string, step: number) =>
    Array.from({ length: 120 }, () => sign + repeated(150, (n) => `${(n * step) % 150}`).replaceAll("\n", " "));
  expect(marks([...shuffled("-", 1), ...shuffled("+", 7)]).flat()).toEqual([]);
});

test.each([100, 40])("each finished message has a button that copies its source, %i columns wide", (width) => {
  const [asked, answer] = ["ask ".repeat(40), `${fenced("ts", "a")}\n**$x^2$**`];
  const view = new Pane([prompt(asked), reply(answer)], width).stream("still coming");
  const rows = view.styled().flatMap((line, y) => (/copy|❐/.test(line) ? y : []));
  for (const y of rows) view.drag({ x: width - 2, y });
  expect(view.actions).toEqual([asked, answer].map((text) => ({ kind: "copy", text })));
});

test("/copy reads back through the log's pages only as far as it must, and refuses too much", async () => {
  const texts = ["x".repeat(9 * 1024 * 1024), "a", "b", "c", "d", "e"];
  const log = texts.map((text, at) => ({ ...reply(text), id: at + 1, parent: at || null }));
  const seen: unknown[] = [];
  const send = ({ tip }: { tip: number }) => {
    seen.push(tip);
    messages.react({ type: "earlier", tip, entries: log.slice(tip - 2, tip) });
  };
  const ui = {
    send,
    copy: (text: string) => seen.push(text),
    notify: (text: string) => seen.push(text),
  } as unknown as Ui;
  const messages = new Messages(ui);
  messages.react({ type: "entry", entry: log[5] });
  copyMessages(ui, messages, "3");
  await expect.poll(() => seen).toEqual([6, 4, "c\n\nd\n\ne", "3 messages sent to the clipboard."]);
  seen.length = 0;
  copyMessages(ui, messages, "all");
  await expect.poll(() => seen).toEqual([6, 4, 2, expect.stringContaining("more than 1 MiB")]);
});
