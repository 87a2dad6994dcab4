// Opening the list of sessions with F1, among very many and among none.
import { plant } from "../../library/plant.ts";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { launch } from "../../support/terminal.ts";
import { median } from "../stats.ts";
import { settle, shownAt } from "../viewer.ts";
import type { Measure } from "./index.ts";

async function opening(box: Sandbox, shown: string): Promise<number> {
  await using app = await launch({ box });
  await app.screen.waitFor("Scripted");
  await settle(app, 300);
  const startedAt = performance.now();
  app.type("\x1bOP");
  return (await shownAt(app, (text) => text.includes(shown))) - startedAt;
}

export const measure: Measure = async ({ quick, tiny }) => {
  const [amount, rounds] = [tiny ? 200 : 10_000, tiny ? 1 : quick ? 5 : 15];
  await using empty = await sandbox();
  await using full = await sandbox();
  plant(full, amount);
  const times: number[][] = [];
  while (times.length <= rounds) times.push([await opening(empty, "No sessions yet"), await opening(full, "Task 0.")]);
  // The first launch also builds the index of the planted sessions, which icode keeps up as it goes.
  const [none, value] = [0, 1].map((which) => median(times.slice(1).map((pair) => pair[which])));
  const measure = `F1 with ${amount.toLocaleString("en")} sessions, ms`;
  return [{ measure, value, baseline: { name: "with none", value: none }, atMost: 2 }];
};
