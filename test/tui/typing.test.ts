import { expect, test } from "vitest";
import { inputRows, ready, typed } from "./helpers.ts";

const BACKSPACE = "\x7f";

test("a message typed a key at a time grows and shrinks its box, lists files, and gives way to the placeholder", async () => {
  await using app = await ready({ cols: 40, rows: 20, files: { "notes.txt": "" } });
  const placeholder = inputRows(app.screen.text()).join("");
  let draft = "";
  const press = (key: string) => {
    draft = key === BACKSPACE ? draft.slice(0, -1) : draft + key;
    return typed(app, key, (text) => inputRows(text).join("") === (draft || placeholder));
  };

  for (const key of "abcdefghij中文".repeat(3)) await press(key);
  expect(inputRows(app.screen.text())).toHaveLength(2);
  expect(app.screen.text().split("\n").at(-1)).toContain("Commands");
  while (draft.length > 2) await press(BACKSPACE);
  expect(inputRows(app.screen.text())).toEqual(["ab"]);
  await typed(app, " @", "notes.txt");
  await typed(app, BACKSPACE.repeat(2), (text) => !text.includes("notes.txt"));
  while (draft) await press(BACKSPACE);
});
