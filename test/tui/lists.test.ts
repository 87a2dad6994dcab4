import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import type { AgentEvent } from "../../server/agent/protocol.ts";
import { shorten } from "../../server/base/printable.ts";
import type { DialogHost } from "../../server/tui/dialogs/dialog.ts";
import { Picker } from "../../server/tui/dialogs/picker.ts";
import { columnsFor, headingRow, orderBy } from "../../server/tui/dialogs/sessions/table.ts";
import { Progress } from "../../server/tui/progress.ts";
import { clickAt, type Row } from "../../server/tui/screen/frame.ts";
import { loadWidths } from "../../server/tui/screen/width.ts";
import { createTheme } from "../../server/tui/themes.ts";
import { useLocale } from "../../server/tui/words/locale.ts";

const theme = createTheme("icode");
const textOf = (rows: Row[]) =>
  stripVTControlCharacters(rows.map((row) => row.map(({ text }) => text).join("")).join("\n"));
const numbered = (word: string) => Array.from({ length: 30 }, (_, at) => `${word} ${at + 1}.`);

function picker(body?: string) {
  const items = numbered("Item").map((label) => ({ label }));
  const dialog = new Picker(
    { title: "Pick", body, items: body ? items.slice(0, 2) : items },
    {} as DialogHost,
    undefined,
  );
  const block = () => dialog.render(40, 10, theme);
  const press = (name: string) => dialog.handle({ type: "key", name });
  return { dialog, block, press, text: () => textOf(block().rows) };
}

test("page keys, the wheel and the button in the border scroll a long text, and stop at its ends", () => {
  const { dialog, block, press, text } = picker(numbered("Line").join("\n"));
  expect(text()).toMatch(/Line 1\..*Line 6\..*↓ 24 more lines/s);
  press("pageDown");
  expect(text()).toMatch(/Line 7\..*↓ 18 more lines/s);
  clickAt(block(), { x: 6, y: 9 });
  expect(text()).toContain("↓ 12 more lines");
  dialog.scrollBy(99);
  expect(text()).toMatch(/Line 30\..*› Item 1\./s);
  expect(text()).not.toContain("more line");
  press("pageUp");
  expect(text()).toContain("↓ 6 more lines");
});

test("with no text to scroll, they move through a long list", () => {
  const { dialog, press, text } = picker();
  expect(text()).not.toContain("Item 14.");
  dialog.scrollBy(3);
  press("pageDown");
  expect(text()).toContain("› Item 14.");
  dialog.scrollBy(99);
  expect(text()).toContain("› Item 30.");
});

test("wide headings fit their columns", async () => {
  await loadWidths();
  await useLocale("zh-Hans", {});
  const headings = textOf([headingRow(columnsFor(110), orderBy("turns"), theme, () => {})]);
  await useLocale("en", {});
  expect(headings).toMatch(/轮次 ↓ *大小$/);
});

test("the status bar keeps a turn's time through a command that follows it", () => {
  const progress = new Progress();
  const hear = (nowMs: number, event: object) => progress.apply(event as AgentEvent, nowMs);
  hear(1, { type: "activity", activity: { kind: "working" } });
  hear(5, { type: "entry", entry: { type: "turn_end" } });
  hear(5, { type: "activity", activity: { kind: "idle", last: "done" } });
  hear(8, { type: "activity", activity: { kind: "working" } });
  expect(progress).toMatchObject({ startedMs: 8, endedMs: undefined });
  hear(9, { type: "activity", activity: { kind: "idle", last: "done" } });
  expect(progress).toMatchObject({ startedMs: 1, endedMs: 5 });
});

test("text that is cut short keeps no half of a character", () => {
  expect(["abc", "abcd", "ab😀"].map((text) => shorten(text, 3))).toEqual(["abc", "abc…", "ab…"]);
});
