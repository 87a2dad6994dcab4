import { expect, test } from "vitest";
import { calls, replies, type Step, says } from "../model/index.ts";
import { keys, launch } from "../support/terminal.ts";
import { click, holds } from "../tui/helpers.ts";
import { copied, copies } from "./clipboard.ts";
import { theme } from "./pane.ts";

/** A reply that stops after `first` until it is released. */
function paused(first: string, rest: string) {
  const gate = holds(first);
  const step: Step = async (reply, request) => {
    await gate.step(reply, request);
    reply.text(rest);
  };
  return { step, release: gate.release };
}

const items = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, n) => `- item ${from + n}\n`).join("");

test("a reply is formatted and highlighted while it streams", async () => {
  const { step, release } = paused("## Plan\n\n```python\nimport os\n```\n\nIt is **nearly", " done**.");
  await using app = await launch({ model: [step] });
  app.type("go\r");
  expect(await app.screen.waitFor("It is nearly")).not.toMatch(/##|```|\*\*/);
  expect(app.screen.cell(app.screen.find("nearly")).bold).toBe(true);
  await app.screen.waitFor(() => app.screen.cell(app.screen.find("import")).fg === theme.palette.accent);
  release();
  await app.screen.waitFor(/It is nearly done\.[\s\S]*Done in/);
});

test("tool cards show a read, a diff and live output, and look the same after a resume", async () => {
  const command = "echo first; until [ -e go ]; do sleep 0.05; done; echo second; exit 3";
  await using app = await launch({
    rows: 40,
    git: true,
    files: { "a.ts": "const a = 1;\nconst b = 2;\n" },
    model: [
      replies({ reasoning: "Look first.\nThen edit.", calls: [{ name: "read_file", args: { path: "a.ts" } }] }),
      calls("edit_file", { path: "a.ts", old_string: "b = 2", new_string: "b = 3" }),
      calls("bash", { command }),
      says("Finished."),
    ],
  });
  app.type("go\r");
  await app.screen.waitFor(/waiting for approval[\s\S]*Y Approve/);
  click(app, "Y Approve");
  await app.screen.waitFor(/ {2}│ first/);
  app.box.writeFiles({ go: "" });
  const live = await app.screen.waitFor("Done in");
  expect(live).toMatch(
    /✓ Read a\.ts {2}2 lines[\s\S]*✓ Edit a\.ts {2}\+1 −1[\s\S]*2 - const b = 2;.*\n.*2 \+ const b = 3;/,
  );
  expect(live).toMatch(/✗ Run echo first.*exit 3.*\n.*│ first.*\n.*│ second/);
  expect(app.screen.cell(app.screen.find("b = 3")).bg).toBe(theme.palette.addedLine);
  app.type("/exit\r");
  await app.exited;

  await using again = await launch({ box: app.box, rows: 40, args: ["-c"] });
  const conversation = (screen: string) => /❯ go[\s\S]*Done in \S+/.exec(screen)?.[0];
  expect(conversation(await again.screen.waitFor("Done in"))).toBe(conversation(live));
  click(again, "Thought");
  await again.screen.waitFor("Then edit.");
});

test("scrolled up, the view holds while text streams and when the window changes", async () => {
  const { step, release } = paused(items(100, 200), items(200, 300));
  await using app = await launch({ model: [step] });
  const top = () => /item (\d+)/.exec(app.screen.text())?.[1];
  app.type("go\r");
  await app.screen.waitFor("item 199");
  app.type(keys.pageUp);
  await app.screen.waitForGone("item 199");
  const held = top();
  release();
  await app.screen.waitFor("Send");
  expect(top()).toBe(held);
  app.resize(60, 40);
  await app.screen.waitFor(`item ${Number(held) + 28}`);
  expect(top()).toBe(held);
  app.wheel("down", { x: 10, y: 10 }, 200);
  await app.screen.waitFor("item 299");
});

test("dragging over wrapped code shows the selection and copies the source", async () => {
  const code = `func main() {\n\tfmt.Println("a line that is much too long for a narrow window")\n} // end`;
  await using app = await launch({ cols: 40, model: [says(`\`\`\`go\n${code}\n\`\`\``)] });
  app.type("go\r");
  await app.screen.waitFor("Done in");
  await copies(app, () => app.drag(app.screen.find("func"), { x: 35, y: app.screen.find("// end").y }), code);
  await app.screen.waitFor(() => app.screen.cell(app.screen.find("Println")).bg === theme.palette.selection);
});

test("escape sequences in a reply are shown, not obeyed", async () => {
  await using app = await launch({ model: [says("a\x1b]0;taken\x07 &#27;]52;c;aGk=&#7; b")] });
  app.type("go\r");
  expect(await app.screen.waitFor("Done in")).toContain("a�]0;taken� �]52;c;aGk=� b");
  expect(app.screen.title).not.toContain("taken");
  expect(copied(app)).toEqual([]);
});
