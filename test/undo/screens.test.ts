import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { says } from "../model/index.ts";
import { keys } from "../support/terminal.ts";
import { click, ready, waitForInput } from "../tui/helpers.ts";
import { sh, write } from "./rig.ts";

test("/diff, /rollback and /redo, by keyboard and mouse", async () => {
  const long = Array.from({ length: 80 }, (_, n) => `const line${n} = ${n};\n`).join("");
  await using app = await ready({
    files: {
      "src/bill.js": "export const rate = 1;\n",
      "notes.md": "old\n",
      "gone.txt": "bye\n",
      ".env": "TOKEN=before\n",
    },
    env: { ICODE_DEFAULT_APPROVAL_MODE: "bypass" },
    model: [
      ...[write("src/bill.js", "export const rate = 2;\n"), write("src/long.js", long), says("First done.")],
      ...[sh("echo new > notes.md; rm gone.txt; echo TOKEN=hunter2 > .env"), says("Second done.")],
    ],
  });
  const { screen, box } = app;
  const enter = async (text: string, expected: string | RegExp) => {
    app.type(`${text}\r`);
    return screen.waitFor(expected);
  };
  await enter("/rollback", "nothing to roll back");
  await enter("raise the rate", /First done[\s\S]*✓ Done/);
  await enter("tidy up", /Second done[\s\S]*✓ Done/);

  expect(await enter("/diff", "may hold secrets")).toMatch(
    /M \.env[\s\S]*D gone\.txt[\s\S]*M notes\.md[\s\S]*A src\/long\.js/,
  );
  expect(screen.text()).not.toContain("hunter2");
  await enter("", "TOKEN=hunter2");
  app.type(keys.escape);
  await screen.waitFor("1 of 5 files");
  app.type(keys.down);
  await screen.waitFor(/- bye/);
  app.wheel("down", screen.find("M notes.md"));
  await screen.waitFor("3 of 5 files");
  click(app, "src/long.js");
  await screen.waitFor("+80 −0");
  app.wheel("down", { x: 60, y: 10 }, 40);
  await screen.waitFor("line79");
  app.resize(40, 16);
  await screen.waitFor(/^╰─ 5 of 5 files.{20,25}╯$/m);
  app.resize(100, 30);
  app.type(keys.escape);
  await screen.waitFor("Second done.");

  await enter("/rollback two", "Use /rollback, /rollback N");
  expect(await enter("/rollback 1", "Rolled back 1 turn and 3 files.")).not.toContain("Second done.");
  await waitForInput(app, "tidy up");
  expect(await app.readFile("gone.txt")).toBe("bye\n");
  await enter(`${keys.ctrl("c")}/redo`, /Second done[\s\S]*Brought back 1 turn and 3 files/);

  // An Enter in flight must not answer for the user.
  box.writeFiles({ "notes.md": "mine\n" });
  await enter("/rollback to 0", /leave +notes\.md +changed outside this session/);
  await enter("", "Second done.");
  expect(await app.readFile("src/bill.js")).toContain("2");

  await enter("/rollback", "Takes back 1 turn and keeps 1.");
  app.type(keys.up);
  await screen.waitFor(/delete +src\/long\.js[\s\S]*\[✓\] Restore 4 files/);
  click(app, "Diff");
  await screen.waitFor("1 of 5 files");
  app.type(keys.escape);
  await screen.waitFor("Also 1");
  click(app, "Also 1");
  await screen.waitFor(/restore +notes\.md/);
  click(app, "Roll back");
  await screen.waitFor("Rolled back 2 turns and 5 files.");
  await waitForInput(app, "raise the rate");
  expect([await app.readFile("notes.md"), existsSync(box.path("src/long.js"))]).toEqual(["old\n", false]);
});
