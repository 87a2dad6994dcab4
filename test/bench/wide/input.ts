import { limits } from "../../../shared/limits.ts";
import { keys } from "../../support/terminal.ts";
import { makeTree } from "../tree.ts";
import { ESC, pasted, type Scene, shows } from "./stage.ts";
import { chinese, code, emoji, lines, prose } from "./texts.ts";

const { ctrl } = keys;
const EDITS = ["a", keys.left, keys.home, "b", ctrl("w"), ctrl("z"), keys.end];
const NEARLY_ALL = limits.promptBytes - 1000;

const pasting =
  (make: (chars: number) => string, bytesEach: number): Scene =>
  async (stage, size) => {
    await stage.begin();
    await stage.press("pasting", pasted(make((NEARLY_ALL / bytesEach / 10) * size)), shows(/\[Pasted/));
    await stage.press("editing", ...EDITS, ctrl("o"), "c", ESC);
    await stage.step("sending", () => stage.turn("\r"));
    await stage.press("expanding", ctrl("x"), keys.pageUp, ctrl("x"));
    await stage.press("recalling", keys.up, ctrl("c"), ctrl("r"), "row", ESC);
    await stage.press("/copy", "/copy user\r", shows(/to the clipboard|more than 1 MiB/));
    await stage.step("resuming", () => stage.open(["-c"], "Ended 2."));
  };

export const scenes: Record<string, Scene> = {
  "paste of code": pasting(code, 1),
  "paste of Chinese": pasting(chinese, 3),
  async draft(stage, size) {
    await stage.begin();
    for (const [name, make] of Object.entries({ Chinese: chinese, emoji })) {
      await stage.press(
        `${name} in the editor`,
        ctrl("o"),
        pasted(make(1900 * size)),
        ...EDITS,
        keys.pageUp,
        ESC,
        ctrl("c"),
      );
    }
    await stage.press(
      "a paste that the terminal does not mark",
      `${prose(20_000 * size)}Last`,
      shows(/Last|Pasted/),
      ...EDITS,
    );
  },
  async history(stage, size) {
    const prompt = (i: number) => JSON.stringify({ version: 1, at: i, text: `Prompt ${i} ${chinese(i % 40)}` });
    stage.box.writeFiles({ "~/.icode/prompt_history.jsonl": `${lines(1000 * size, prompt)}\n` });
    await stage.open();
    await stage.press("walking", keys.up, shows("Prompt"), keys.up, keys.down, keys.down);
    await stage.press("searching", ctrl("r"), ..."p 77", shows(/› Prompt \d*77/), keys.down, ESC);
  },
  async tree(stage, size) {
    makeTree(stage.box.project, 1000 * size);
    stage.box.writeFiles({ "big.ts": code(100_000 * size) });
    await stage.begin();
    await stage.press("@", "@", shows("package0/"), ..."f99", ctrl("c"));
    await stage.step("sending a mention", () => stage.turn("See @big.ts \r"));
    await stage.press("/chdir", "/chdir\r", shows("Change directory"), "package0/src/", "m", ESC, "/chdir package0\r");
  },
};
