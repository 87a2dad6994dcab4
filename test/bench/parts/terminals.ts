import { startServer } from "../../support/server.ts";
import { peakMiB, settledOwner } from "../served.ts";
import { median } from "../stats.ts";
import { keyDelays } from "../viewer.ts";
import type { Measure } from "./index.ts";

export const measure: Measure = async ({ tiny }) => {
  const [count, keys] = tiny ? [3, 5] : [20, 40];
  await using server = await startServer();
  const [first] = (await server.api("GET api/status")).body.terminals;
  const alone = { delay: median(await keyDelays(await settledOwner(server.link), keys)), memory: peakMiB(server) };

  const ids: string[] = [first.id];
  while (ids.length < count) ids.push((await server.api("POST api/terminals", { kind: "agent" })).body.id);
  const allReady = () =>
    Promise.all(
      ids.map(async (terminal) => {
        const viewer = await server.attach({ terminal });
        if (viewer.all("status").length === 0) await viewer.next("status");
      }),
    );
  await allReady();
  const delay = median(await keyDelays(await settledOwner(server.link, ids.at(-1)), keys));
  const memory = peakMiB(server);

  await server.stop("SIGKILL");
  const killedAt = performance.now();
  await server.start();
  await allReady();
  const one = (value: number) => ({ name: "one terminal", value });
  return [
    { measure: `key delay with ${count} terminals, p50, ms`, value: delay, baseline: one(alone.delay), atMost: 1.5 },
    { measure: `server's peak memory with ${count} terminals, MiB`, value: memory, baseline: one(alone.memory) },
    {
      measure: `restart after SIGKILL until all ${count} have their sessions, ms`,
      value: performance.now() - killedAt,
    },
  ];
};
