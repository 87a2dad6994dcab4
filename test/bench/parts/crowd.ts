import { join } from "node:path";
import { limits } from "../../../shared/limits.ts";
import { startServer } from "../../support/server.ts";
import { peakMiB, settledOwner } from "../served.ts";
import { median, percentile } from "../stats.ts";
import { keyDelays, startReply } from "../viewer.ts";
import type { Measure } from "./index.ts";

const audience = [
  process.execPath,
  "--import",
  import.meta.resolve("tsx"),
  join(import.meta.dirname, "../audience.ts"),
] as const;

/** The owner types while a reply streams to everyone. */
async function round(guests: number, keys?: number): Promise<{ delays: number[]; memory: number }> {
  await using server = await startServer();
  const owner = await settledOwner(server.link);
  if (guests) {
    const { link } = await server.share("view");
    await server.box.spawn([link, String(guests)], { command: audience }).waitFor("seated");
  }
  await startReply(server, owner);
  return { delays: await keyDelays(owner, keys), memory: peakMiB(server) };
}

/** A shell prints without pause, far more than a frozen viewer could be owed. */
async function flood(guests: number, megabytes: number): Promise<number> {
  await using server = await startServer();
  const { id } = (await server.api("POST api/terminals", { kind: "shell" })).body;
  const owner = await server.attach({ terminal: id });
  const { link } = await server.share("view", { terminal: id });
  await server.box.spawn([link, String(guests)], { command: audience }).waitFor("seated");
  owner.type(`head -c ${megabytes * 750_000} /dev/urandom | base64; echo drained$?\r`);
  await owner.screen.waitFor("drained0", 120_000);
  return peakMiB(server);
}

export const measure: Measure = async ({ quick, tiny }) => {
  const [guests, keys] = [limits.viewersPerTerminal - 1, tiny ? 20 : undefined];
  const [alone, crowded]: Awaited<ReturnType<typeof round>>[][] = [[], []];
  for (let count = tiny ? 1 : quick ? 3 : 6; count > 0; count--) {
    alone.push(await round(0, keys));
    crowded.push(await round(guests, keys));
  }
  const beside = (figure: (rounds: typeof alone) => number) => ({
    value: figure(crowded),
    baseline: { name: "one viewer", value: figure(alone) },
  });
  const delay = (p: number) =>
    beside((rounds) =>
      percentile(
        rounds.flatMap(({ delays }) => delays),
        p,
      ),
    );
  const megabytes = tiny ? 1 : 10;
  return [
    { measure: "owner's key delay while streaming to 100 viewers, one frozen, p50, ms", ...delay(50), atMost: 2 },
    { measure: "the same, p99, ms", ...delay(99), atMost: 2 },
    {
      measure: "the same, server's peak memory, MiB",
      ...beside((rounds) => median(rounds.map(({ memory }) => memory))),
    },
    {
      measure: `server's peak memory after ${4 * megabytes} MB of output to 100 viewers, one frozen, MiB`,
      value: await flood(guests, 4 * megabytes),
      baseline: { name: `${megabytes} MB`, value: await flood(guests, megabytes) },
      atMost: 1.25,
    },
  ];
};
