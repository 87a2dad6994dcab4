import { calls } from "../../model/index.ts";
import { keys } from "../../support/terminal.ts";
import { makeTree } from "../tree.ts";
import { ESC, type Scene, type Stage, shows } from "./stage.ts";
import { chinese, codeLine, lines, prose, shapes } from "./texts.ts";

const PAGING = [keys.pageDown, keys.pageDown, keys.pageUp];

async function approving(stage: Stage, name: string, call: [string, object]): Promise<void> {
  const end = stage.script(calls(...call));
  await stage.press(`${name}, asking`, "Go\r", shows("Y Approve"), ...PAGING);
  await stage.resize(`${name}, resizing`);
  await stage.press(`${name}, approving`, "y", shows(end), shows("✓ Done"));
}

/** One file is rewritten, and each way of looking at that is used. */
const rewriting =
  (path: string, count: number, line: (index: number) => string): Scene =>
  async (stage, size) => {
    const content = lines(count * size, (i) => (i % 3 ? line(i) : `${line(i + 1e6)} // new`));
    stage.box.writeFiles({ [path]: lines(count * size, line) });
    await stage.begin();
    await stage.make("/approval manual\r");
    await approving(stage, "write_file", ["write_file", { path, content, overwrite: true }]);
    await stage.press("expanding", keys.ctrl("x"), keys.pageUp, keys.ctrl("x"));
    await stage.press("/find", "/find new\r", keys.up, keys.up, ESC);
    await stage.press("/diff", "/diff\r", shows(/ −\d+/), ...PAGING, ESC);
  };

export const scenes: Record<string, Scene> = {
  "diff of code": rewriting("big.ts", 1000, codeLine),
  "diff of long lines": rewriting("big.md", 50, (i) => `${i} ${chinese(1500)}`),
  async "diff of shuffled lines"(stage, size) {
    const count = 300 * size;
    stage.box.writeFiles({ "list.txt": lines(count, (i) => `Entry ${i}`) });
    await stage.begin();
    const content = lines(count, (i) => `Entry ${(i * 71) % count}`);
    await stage.step("write_file", () =>
      stage.turn("Go\r", calls("write_file", { path: "list.txt", content, overwrite: true })),
    );
    await stage.press("/diff", "/diff\r", shows(/ −\d+/), ESC);
  },
  async approvals(stage, size) {
    await stage.begin();
    await stage.make("/approval manual\r");
    await approving(stage, "a long script", [
      "bash",
      { command: lines(300 * size, (i) => `echo "line ${i}" > /dev/null; x=${i}`) },
    ]);
    await approving(stage, "a long line", ["bash", { command: `echo '${chinese(3500 * size)}' > out` }]);
    const options = [1, 2].map((i) => ({ label: `Option ${i}`, description: prose(200 * size) }));
    const end = stage.script(calls("ask_user", { questions: [{ question: shapes.code(2000 * size), options }] }));
    await stage.press(
      "ask_user",
      "Go\r",
      shows("The agent asks"),
      keys.tab,
      keys.down,
      ...PAGING,
      "\r",
      "\r",
      shows(end),
    );
  },
  async "many files"(stage, size) {
    makeTree(stage.box.project, 300 * size);
    await stage.begin();
    const command = "find . -type f -exec sed -i s/compute/derive/ {} +";
    await stage.step("a command that changes them", () => stage.turn("Go\r", calls("bash", { command })));
    await stage.press("/diff", "/diff\r", shows("derive"), keys.down, keys.end, ESC);
    await stage.press(
      "/rollback",
      "/rollback\r",
      shows("file0.ts"),
      ...PAGING,
      "\r",
      shows("Rolled back"),
      keys.ctrl("c"),
    );
    await stage.press("/redo", "/redo\r", shows("Ended 2."));
  },
};
