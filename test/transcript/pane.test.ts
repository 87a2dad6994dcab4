import { beforeAll, describe, expect, test } from "vitest";
import type { AgentEvent } from "../../server/agent/protocol.ts";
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
  shown,
  started,
  theme,
  turnEnd,
} from "./pane.ts";

beforeAll(loadRenderers);

const numbered = (count: number, word = "line") =>
  Array.from({ length: count }, (_, n) => `${word} ${n + 1}`).join("\n");
const diff = diffOf([
  { oldStart: 9, newStart: 9, lines: [" if (a) {", "-\tone();", "+\tanother(withAnArgument, andOneMore);", " }"] },
]);

describe("Markdown", () => {
  test.each([
    ["lists nest", "1. a\n  - b\n  - c\n2. d", "1. a\n   ◦ b\n   ◦ c\n2. d"],
    ["items at one indentation are siblings", "  - a\n  - b\n      - c\n      - d", "• a\n• b\n  ◦ c\n  ◦ d"],
    ["tasks", "- [x] a\n- [ ] b", "✓ a\n○ b"],
    ["a quote holds blocks", "> # a\n>\n> - b\n\nc", "▎ a\n▎\n▎ • b\n\nc"],
    ["a table is aligned", "a | b\n--|--:\n漢字 | 1\n`x\\|y` | 200", "a        b\n────   ───\n漢字     1\nx|y    200"],
    ["a link shows its target", "[a](https://b.test) https://c.test", "a (https://b.test) https://c.test"],
    [
      "what only looks like markup stays",
      "__init__ a_b_c 2 * 3 ~5 to ~6 $5 List<T>",
      "__init__ a_b_c 2 * 3 ~5 to ~6 $5 List<T>",
    ],
    ["entities", "a &amp; &eacute; &#27;[2J `&amp;`", "a & é �[2J &amp;"],
    ["emphasis beside Chinese punctuation", "**注意：**这里", "注意：这里"],
    ["CRLF", "# a\r\n\r\n- b\r\n- c\r\n", "a\n\n• b\n• c"],
  ])("%s", (_, source, expected) => {
    expect(shown(source)).toBe(expected);
  });

  test("a table that is too wide becomes records", () => {
    const cell = "some more words";
    expect(shown(`|a|b|c|\n|-|-|-|\n|${cell}|${cell}|${cell}|`, 30)).toBe(`a: ${cell}\nb: ${cell}\nc: ${cell}`);
  });

  test("a long table keeps every row, in the same columns", () => {
    const rows = numbered(70, "| row |");
    const lines = new Pane([reply(`| name | n |\n|-|-|\n${rows}`)], 60, 80).text().split("\n");
    expect(lines.slice(2)).toEqual(numbered(70, "  row   ").split("\n"));
  });

  test("only web and mail addresses become links", () => {
    const source = "[a](https://a.test/é) [b](mailto:b@b.test) [c](file:///etc/passwd) [d](javascript:alert(1))";
    const links = new Pane([reply(source)], 120).styled()[0].matchAll(/\x1b\]8;;([^\x1b]+)/g);
    expect([...links].map((link) => link[1])).toEqual(["https://a.test/%C3%A9", "mailto:b@b.test"]);
  });

  test("a comment keeps its colour over many lines, and the code after it gets its own", async () => {
    const view = new Pane([reply(`\`\`\`ts\n/*\n${numbered(150, "const and more")}\n*/\nconst a\n\`\`\``)]);
    await expect.poll(() => view.styled().at(-4)).toContain(theme.fg.faint("const and more 150"));
    expect(view.styled().at(-2)).toContain(theme.fg.accent("const"));
  });
});

describe("cards and notices", () => {
  test("a command goes from pending to its last lines and exit code", () => {
    const view = new Pane([call("bash", "shell", "make")]);
    expect(view.text()).toBe("○ Run make");
    view.pane.apply({ type: "approval", request: { id: 1, callId: "call" } } as AgentEvent);
    expect(view.text()).toBe("? Run make  waiting for approval");
    view.pane.apply({ type: "approval_closed", requestId: 1 });
    view.add(started).pane.apply({ type: "tool_output", callId: "call", text: "10%\r50%\r\n" });
    expect(view.text()).toBe("* Run make\n  │ 50%");
    const text = `${numbered(20)}\n[exit_code: 2]`;
    view.add(result({ status: "failed", text, view: { kind: "command", exitCode: 2 } }, 1500));
    expect(view.text()).toMatch(/^✗ Run make {2}exit 2 1.5s\n {2}│ … 14 earlier lines\n {2}│ line 15\n.*line 20$/s);
    view.drag(view.find("earlier"));
    expect(view.text()).toMatch(/^✗ Run make.*\n {2}│ line 1\n/);
  });

  test("an interrupted command keeps its output on show", () => {
    const view = new Pane([call("bash", "shell", "make\nmake test"), result({ status: "interrupted", text: "half" })]);
    expect(view.text()).toBe("■ Run make ↵ make test  interrupted\n  │ half");
  });

  test("a diff is numbered, wraps, and is copied without its gutter", () => {
    expect(renderDiff(diff, 36, theme).map(plain)).toEqual([
      "  9   if (a) {",
      " 10 -     one();",
      " 10 +     another(withAnArgument,",
      "  ↪ + andOneMore);",
      " 11   }",
      "… 3 more lines not shown",
    ]);
    const view = new Pane(
      [call("edit_file", "filesystem.write", "a.ts"), result({ status: "ok", text: "", view: diff })],
      38,
    );
    expect(view.drag({ x: 0, y: view.find("another").y }, view.find("}"))).toBe(
      "\tanother(withAnArgument, andOneMore);\n}",
    );
  });

  test("thinking is one line until it is clicked or details are on", () => {
    const view = new Pane([reply("Yes.", { reasoning: "First.\nSecond." })]);
    expect(view.text()).toBe("▸ Thought  First.\n\n  Yes.");
    view.drag({ x: 3, y: 0 });
    expect(view.text()).toBe("▾ Thought\n  First.\n  Second.\n\n  Yes.");
    view.drag({ x: 3, y: 0 });
    expect(view.text()).not.toContain("Second.");
    view.pane.toggleDetails();
    expect(view.text()).toContain("Second.");
  });

  test("says how replies and turns ended", () => {
    const view = new Pane([reply("a", { stop: "length" }), reply("b", { stop: "unconfirmed" }), turnEnd("done")], 80)
      .add(call("bash", "shell", "sleep 9"), started, turnEnd("interrupted"))
      .add(turnEnd("failed", { message: "No key.", detail: "401" }));
    expect(view.text().split("\n\n")).toEqual([
      "  a",
      "! The reply was cut off at the model's output limit.",
      "  b",
      "! The reply may be cut off: the model did not say that it had finished.",
      "  Done in 1m 4s",
      "■ Run sleep 9  interrupted",
      "■ Interrupted after 1m 4s",
      "✗ No key.\n  401",
    ]);
  });

  test("a warning does not split the reply that is streaming, and a retry starts it again", () => {
    const problem = { code: "x", message: "Careful." };
    const view = new Pane().stream("One ");
    view.pane.apply({ type: "returned", text: "", problem });
    expect(view.stream("two").text()).toBe("! Careful.\n\n  One two");
    view.pane.apply({ type: "activity", activity: { kind: "retry", attempt: 1, maxAttempts: 2, untilMs: 0, problem } });
    expect(view.stream("Again").text()).toBe("! Careful.\n\n  Again");
  });
});

describe("scrolling and selecting", () => {
  test("the top row holds while text streams and across resizes", () => {
    const view = new Pane([reply(numbered(60, "- a list item that wraps when narrow,"))], 60, 10);
    view.lines();
    view.pane.scrollBy(-20);
    const top = view.lines()[0];
    expect(top).toContain("31");
    expect(view.stream(numbered(40)).lines()[0]).toBe(top);
    view.width = 30;
    expect(view.lines()[1]).toContain("31");
    view.width = 60;
    expect(view.lines()[0]).toBe(top);
    view.pane.scrollBy(1000);
    expect(view.pane.following).toBe(true);
  });

  test("a drag held above the pane keeps scrolling, and copies all that it passed", async () => {
    const view = new Pane([reply(numbered(20))], 60, 5);
    view.lines();
    view.pane.pointer({ action: "press", x: 59, y: 4 });
    view.pane.pointer({ action: "drag", x: 0, y: -4 });
    await expect.poll(() => view.lines()[0]).toBe("  line 1");
    view.pane.pointer({ action: "release", x: 0, y: -4 });
    expect(view.copied).toEqual([numbered(20)]);
  });

  test("a double click copies the path under it", () => {
    const view = new Pane([reply("See (src/a-b.ts:12).")]);
    const at = view.find("a-b");
    view.drag(at);
    expect(view.drag(at)).toBe("src/a-b.ts:12");
  });

  test("a list is copied with its markers, and a very long paragraph as one line", () => {
    const source = `1. one\n   - two\n\n${"A sentence of some words. ".repeat(300)}End.`;
    expect(new Pane([reply(source)], 100, 120).copyAll()).toBe(source);
  });
});

describe("size", () => {
  test("a frame reads only the messages that it shows", () => {
    const read = new Set<number>();
    const view = new Pane(Array.from({ length: 10_000 }, (_, n) => reply(`**${n}**`)));
    const bold = (text: string) => `${read.add(Number(text)) && text}`;
    view.pane.setTheme({ ...theme, bold });
    expect(view.stream("more").text()).toMatch(/9999\n\n {2}more$/);
    view.width = 40;
    view.lines();
    expect(read.size).toBeLessThan(view.height);
  });

  test.each([
    ["one line", `${"x".repeat(8 * 1024 * 1024)}END`],
    ["many lines", `${"x\n".repeat(1_000_000)}END`],
    ["nested quotes", `${"> ".repeat(20_000)}END`],
    ["unpaired marks", `${"*a [b](".repeat(20_000)} END`],
    ["combining marks", `e${"\u0301".repeat(200_000)} END`],
  ])("%s, in a reply, a prompt or a tool's output", (_, text) => {
    const ending = /E[\s│]*N[\s│]*D$/;
    expect(new Pane([reply(text)]).text()).toMatch(ending);
    expect(
      new Pane([
        call("bash", "shell", text),
        result({ status: "ok", text, view: { kind: "command", exitCode: 0 } }),
      ]).text(),
    ).toMatch(ending);
    const view = new Pane([prompt(text)]);
    expect(view.text()).toMatch(/… [\d,]+ (lines|characters) in all$/);
    view.pane.toggleDetails();
    expect(view.text()).toMatch(ending);
  });
});
