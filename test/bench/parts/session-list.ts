// Opening the list of sessions with F1, among very many and among none.
import { plant } from "../../library/plant.ts";
import { sandbox } from "../../support/sandbox.ts";
import { launch } from "../../support/terminal.ts";
import { settle } from "../viewer.ts";
import type { Measure } from "./index.ts";

async function opening(amount: number, rounds: number): Promise<number> {
  await using box = await sandbox();
  plant(box, amount);
  const times: number[] = [];
  // The first launch also builds the index of the planted sessions, which icode keeps up as it goes.
  for (let round = 0; round <= rounds; round++) {
    await using app = await launch({ box });
    await app.screen.waitFor("Scripted");
    await settle(app, 300);
    const startedAt = performance.now();
    app.type("\x1bOP");
    await app.screen.waitFor(amount ? "Task 0." : "No sessions yet");
    if (round) times.push(performance.now() - startedAt);
  }
  return times.sort((a, b) => a - b)[rounds >> 1] ?? Number.NaN;
}

export const measure: Measure = async ({ quick, tiny }) => {
  const [amount, rounds] = [tiny ? 200 : 10_000, tiny ? 1 : quick ? 3 : 7];
  const baseline = { name: "with none", value: await opening(0, rounds) };
  const measure = `F1 with ${amount.toLocaleString("en")} sessions, ms`;
  return [{ measure, value: await opening(amount, rounds), baseline, atMost: 2 }];
};
