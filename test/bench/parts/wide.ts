// Every command, dialog and tool on awkward input, at a usual size and at ten times it. The scenes are in ../wide.
// To play only some: SCENES="paste|acp" npx tsx test/bench/part.ts wide
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository, sandbox } from "../../support/sandbox.ts";
import { markdownTable, rounded } from "../results.ts";
import { median } from "../stats.ts";
import type { Reading } from "../wide/gauge.ts";
import { type Scene, Stage } from "../wide/stage.ts";
import type { Measure } from "./index.ts";

const AREAS = ["replies", "input", "changes", "commands", "setup", "tools", "page"];
const HEAD = ["Case", "CPU at 1x, ms", "At 10x", "Growth", "Hold at 1x, ms", "At 10x"];
const MOST = { growth: 10, holdMs: 50 };
const NEAR = 0.9;
/** A smaller cost is mostly noise, and dividing by it would make growth out of nothing. */
const LEAST_COST_MS = 20;

async function play(scene: Scene, size: number): Promise<Map<string, Reading>> {
  // A window that everything fits in, so that no compaction takes a step of the script.
  await using box = await sandbox({ profile: { max_context_tokens: 100_000_000, vision: true } });
  box.model.configure({ strict: false, forgets: true });
  const stage = new Stage(box);
  await scene(stage, size);
  return stage.readings;
}

/** A scene with a case near a bound is played twice more and the middle reading counts, since one can be off by half. */
async function compare(title: string, scene: Scene) {
  const plays: Map<string, Reading>[][] = [];
  const cases = () =>
    [...plays[0][1].keys()].map((step) => {
      const middle = (key: keyof Reading) =>
        [0, 1].map((size) => median(plays.map((each) => each[size].get(step)[key])));
      const [costs, holds] = [middle("costMs"), middle("holdMs")];
      return { name: `${title}: ${step}`, costs, growth: costs[1] / Math.max(costs[0], LEAST_COST_MS), holds };
    });
  const again = async () => plays.push([await play(scene, 1), await play(scene, 10)]);
  await again();
  const isNear = ({ growth, holds }) => growth > NEAR * MOST.growth || Math.max(...holds) > NEAR * MOST.holdMs;
  if (cases().some(isNear)) while (plays.length < 3) await again();
  return cases();
}

export const measure: Measure = async () => {
  const areas = await Promise.all(AREAS.map((area) => import(`../wide/${area}.ts`)));
  const wanted = new RegExp(process.env.SCENES ?? "");
  const cases: Awaited<ReturnType<typeof compare>> = [];
  for (const [title, scene] of areas.flatMap(({ scenes }) => Object.entries<Scene>(scenes))) {
    if (!wanted.test(title)) continue;
    try {
      const found = await compare(title, scene);
      const rows = found.map(({ name, costs, growth, holds }) => [name, ...[...costs, growth, ...holds].map(rounded)]);
      console.error(`${markdownTable(HEAD, rows)}\n`);
      cases.push(...found);
    } catch (error) {
      console.error(title, error);
      process.exitCode = 1;
    }
  }

  const worst = (what: string, of: (each: (typeof cases)[number]) => number, atMost: number) => {
    const [first] = cases.toSorted((a, b) => of(b) - of(a));
    return { measure: `${what} (${first.name})`, value: of(first), atMost };
  };
  const holding = cases.filter(({ holds }) => Math.max(...holds) > MOST.holdMs);
  // A test holds that page to the program's own list.
  const commands = readFileSync(join(repository, "docs/commands.md"), "utf8").match(/(?<=^\| `)\/[\w-]+/gm);
  const untimed = commands.filter((command) => !cases.some(({ name }) => `${name} `.includes(`: ${command} `)));
  if (untimed.length && !process.env.SCENES) throw new Error(`No case times ${untimed.join(", ")}.`);
  return [
    { measure: "Cases, each at a usual size and at ten times it", value: cases.length },
    worst("The most that ten times the input costs, times", ({ growth }) => growth, MOST.growth),
    worst("The longest hold at the usual size, ms", ({ holds }) => holds[0], MOST.holdMs),
    worst("The longest hold at ten times it, ms", ({ holds }) => holds[1], MOST.holdMs),
    { measure: `Cases that hold a key for over ${MOST.holdMs} ms`, value: holding.length, atMost: 0 },
  ];
};
