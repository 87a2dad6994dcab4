import { expect, test } from "vitest";
import { ChangedFiles } from "../../server/tui/sidebar/changed-files.ts";

test("a session that resumes in the middle of a turn lists its changed files at once, and then waits for the turn's end", async () => {
  let asked = 0;
  const ui = { progress: { busy: true }, redraw() {} };
  const files = new ChangedFiles(ui, { ask: async () => [{ name: `answer ${++asked}`, change: "added" }] });
  const names = () => files.list.map(({ name }) => name);
  files.react({ type: "opened", entries: [{ type: "tracked" }] });
  await expect.poll(names).toEqual(["answer 1"]);

  files.react({ type: "entry", entry: { type: "tracked" } });
  expect([names(), asked]).toEqual([["answer 1"], 1]);
  ui.progress.busy = false;
  await expect.poll(names).toEqual(["answer 2"]);
});
