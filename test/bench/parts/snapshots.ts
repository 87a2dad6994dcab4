// What snapshots add to commands and to the first reply, in a large repository.
import { calls, says } from "../../model/index.ts";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { ready } from "../../tui/helpers.ts";
import { median } from "../stats.ts";
import { makeTree } from "../tree.ts";
import type { Measure } from "./index.ts";

const PATIENCE_MS = 300_000;

async function timeSession(box: Sandbox, rounds: number) {
  const each = (command: (round: number) => string) =>
    Array.from({ length: rounds }, (_, round) => calls("bash", { command: command(round) }));
  // The model answers at once, so no part of a snapshot can hide behind it.
  const work = [...each((round) => `echo ${round} > written`), ...each((round) => `echo ${round}`)];
  box.model.play([says("Hello."), calls("bash", { command: "touch first" }), ...work, says("Finished.")]);
  await using app = await ready({ box, env: { ICODE_DEFAULT_APPROVAL_MODE: "bypass" } });
  const askedAt = performance.now();
  app.type("hello\r");
  await app.screen.waitFor("Hello.");
  const reply = performance.now() - askedAt;
  await app.screen.waitFor("✓ Done");
  app.type("work\r");
  await app.screen.waitFor("Finished.", PATIENCE_MS);
  const { requests } = box.model;
  const [first, ...steps] = requests.slice(2).map(({ arrivedAt }, at) => arrivedAt - requests[at + 1].answeredAt);
  return { reply, first, writing: median(steps.slice(0, rounds)), reading: median(steps.slice(rounds)) };
}

export const measure: Measure = async ({ quick, tiny }) => {
  const [files, rounds] = [tiny ? 2000 : 100_000, quick ? 9 : 21];
  await using empty = await sandbox();
  await using large = await sandbox();
  makeTree(large.project, files);
  large.git("init", "--quiet");
  // Git's own tidying would run on in the background.
  large.git("config", "gc.auto", "0");
  large.commitAll();
  const [small, big] = [await timeSession(empty, rounds), await timeSession(large, rounds)];
  const status = Array.from({ length: rounds }, () => {
    const start = performance.now();
    large.git("status", "--porcelain");
    return performance.now() - start;
  });

  const tree = `${files.toLocaleString("en")} files`;
  const inEmpty = (value: number) => ({ name: "in an empty folder", value });
  return [
    {
      measure: `Snapshots around a command that writes, ${tree}, ms`,
      value: big.writing - big.reading,
      baseline: { name: "git status", value: median(status) },
      atMost: 3,
    },
    // No snapshot is involved in these two, so the bounds only allow for noise.
    {
      measure: `A command that only reads, ${tree}, ms`,
      value: big.reading,
      baseline: inEmpty(small.reading),
      atMost: 1.5,
    },
    { measure: `First prompt to reply, ${tree}, ms`, value: big.reply, baseline: inEmpty(small.reply), atMost: 1.5 },
    { measure: `The first snapshot, ${tree}, ms`, value: big.first },
  ];
};
