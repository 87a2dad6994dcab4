import { FLOOR } from "./agents.ts";
import { figure, labels, type Metric, markdownTable, type Results, ranking, rounded } from "./results.ts";

export type Group = "agents" | "long" | "serving";
export const SHORT_SESSION = "2 messages";
export const LONG_SESSION = "10,000 messages";

interface Row {
  metric: Metric;
  percentile?: number;
  /** `ratio` is icode's figure over the baseline's. The others bound icode's own figure. */
  target: { ratio: number } | { atMost: number } | { atLeast: number };
  /** Which subjects may be the baseline. Default: every peer. */
  against?(name: string): boolean;
}

const FLOORED: Metric[] = [
  "runWall",
  "runMemory",
  "launch",
  "step",
  "idleMemory",
  "streamCpu",
  "pageKey",
  "addedDelay",
  "serverMemory",
];

const wetty = (name: string): boolean => name === "wetty";

const rows: Record<Group, Row[]> = {
  agents: [
    { metric: "runWall", target: { ratio: 0.4 } },
    { metric: "runMemory", target: { ratio: 0.6 } },
    { metric: "launch", target: { ratio: 0.5 } },
    { metric: "step", target: { ratio: 0.33 } },
    { metric: "idleMemory", target: { ratio: 0.6 } },
    { metric: "idleCpu", target: { atMost: 0 } },
    { metric: "streamCpu", target: { ratio: 0.5 } },
    { metric: "streamBytes", target: { ratio: 0.5 } },
    { metric: "typing", percentile: 99, target: { ratio: 0.75 } },
    { metric: "lastDelta", target: { atMost: 1000 / 60 } },
    { metric: "frames", target: { atLeast: 30 } },
    // pi offers only four tools, so its request is no baseline for a full agent's. The detailed table has it.
    { metric: "request", target: { ratio: 0.4 }, against: (name) => name !== "pi" },
    { metric: "installed", target: { ratio: 0.5 } },
  ],
  long: [
    { metric: "typing", percentile: 99, target: { ratio: 1.5 } },
    { metric: "streamCpu", target: { ratio: 1.5 } },
    { metric: "streamBytes", target: { ratio: 1.5 } },
    { metric: "resize", target: { ratio: 1.5 } },
    { metric: "resume", target: { ratio: 1.5 } },
  ],
  serving: [
    { metric: "pageKey", target: { ratio: 0.5 } },
    { metric: "pageBytes", target: { ratio: 0.6 } },
    { metric: "wireBytes", target: { ratio: 0.2 } },
    // ttyd is written in C: on these two rows the baseline is the other Node server.
    { metric: "addedDelay", target: { ratio: 0.4 }, against: wetty },
    { metric: "serverMemory", target: { ratio: 0.75 }, against: wetty },
    { metric: "reattach", target: { atMost: 2 } },
  ],
};

function labelOf({ metric, percentile }: Row): string {
  return percentile ? `${labels[metric]}, p${percentile}` : labels[metric];
}

function baseline({ metric, percentile, target, against }: Row, results: Results, subject: string) {
  return ranking(results, metric, percentile)
    .filter(({ name }) => name !== subject && name !== FLOOR && against?.(name) !== false)
    .at("atLeast" in target ? -1 : 0);
}

function compare(row: Row, results: Results, subject: string): string[][] {
  const { metric, percentile, target } = row;
  const ours = figure(results[subject], metric, percentile);
  if (ours === undefined) return [];
  const best = baseline(row, results, subject);
  const ratio = best && best.value > 0 ? ours / best.value : undefined;
  const [goal, met] =
    "ratio" in target
      ? [`${target.ratio}x`, ratio === undefined ? undefined : ratio <= target.ratio]
      : "atMost" in target
        ? [`at most ${rounded(target.atMost)}`, ours <= target.atMost]
        : [`at least ${target.atLeast}`, ours >= target.atLeast];
  return [
    [
      labelOf(row),
      rounded(ours),
      best ? `${rounded(best.value)} (${best.name})` : "",
      ratio === undefined ? "" : `${ratio.toFixed(2)}x`,
      goal,
      met === undefined ? "" : met ? "met" : "missed",
    ],
  ];
}

export interface Standing {
  label: string;
  peer: string;
  ratio: number;
  target: number;
  /** Bare Node's ratio to the same peer. */
  floor?: number;
}

/** The rows whose target is a ratio to a peer. */
export function standings(group: Group, results: Results): Standing[] {
  return rows[group].flatMap((row) => {
    const { metric, percentile, target } = row;
    const best = baseline(row, results, "icode");
    const [ours, floor] = ["icode", FLOOR].map((name) => figure(results[name], metric, percentile));
    if (!best?.value || ours === undefined || !("ratio" in target)) return [];
    const label = labelOf(row).replace(/, (ms|s|kB|MiB)\b/, "");
    const hasFloor = floor !== undefined && FLOORED.includes(metric);
    const ratio = ours / best.value;
    return [{ label, peer: best.name, ratio, target: target.ratio, floor: hasFloor ? floor / best.value : undefined }];
  });
}

/** icode beside the best baseline on each row that was measured. */
export function targetTable(group: Group, results: Results): string {
  const [subject, other] = group === "long" ? [LONG_SESSION, "Short session"] : ["icode", "Best peer"];
  const compared = rows[group].flatMap((row) => compare(row, results, subject));
  return compared.length > 0 ? markdownTable(["Measure", subject, other, "Ratio", "Target", ""], compared) : "";
}
