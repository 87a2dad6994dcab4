// Finding a session among very many.
import { plant } from "../../library/plant.ts";
import { sandbox } from "../../support/sandbox.ts";
import { launch } from "../../support/terminal.ts";
import type { Measure } from "./index.ts";

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const measure: Measure = async ({ tiny }) => {
  const amount = tiny ? 200 : 10_000;
  await using box = await sandbox();
  plant(box, amount);
  const startedAt = performance.now();
  await using app = await launch({ box, args: ["-c"] });
  await app.screen.waitFor("Task 0.");
  const resuming = performance.now() - startedAt;
  const typing = (text: string, expected: string | RegExp) =>
    timed(() => {
      app.type(text);
      return app.screen.waitFor(expected);
    });
  const among = `${amount.toLocaleString("en")} sessions, ms`;
  return [
    { measure: `icode -c among ${among}`, value: resuming },
    { measure: `Opening the list of ${among}`, value: await typing("/sessions\r", "Page 1 of") },
    {
      measure: `Searching the prompts of ${among}`,
      value: await typing("needle150!", /Task 150\..*[\s\S]*1 session /),
    },
  ];
};
