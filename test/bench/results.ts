import { median, percentile } from "./stats.ts";

export const labels = {
  version: "Version",
  installed: "Installed size, MiB",
  runWall: "One prompt, wall time, ms",
  runMemory: "One prompt, peak memory, MiB",
  runCpu: "One prompt, CPU, s",
  request: "First request, kB",
  tools: "Tools in the first request",
  launch: "Launch until a key is drawn, ms",
  step: "Time per tool step, ms",
  idleMemory: "Idle memory, MiB",
  idleCpu: "Idle CPU, % of a core",
  streamCpu: "CPU to stream the reply, s",
  streamBytes: "Terminal bytes for the reply, kB",
  frames: "Frames a second while streaming",
  lastDelta: "Last delta to screen, ms",
  typing: "Key to screen while streaming, ms",
  resume: "First frame of a resume, ms",
  resize: "Resize to next frame, ms",
  pageKey: "Link opened until a key is drawn, ms",
  pageBytes: "Bytes before the first screen, kB",
  pageAgent: "Agent behind the page",
  wireBytes: "Bytes on the wire for the reply, kB",
  wireAgent: "Agent behind the reply",
  reattach: "Reattach until the full screen, round trips",
  servedEcho: "Key echo through the server, ms",
  addedDelay: "Delay that the server adds to a key, ms",
  serverMemory: "Server memory with one viewer, MiB",
  failed: "FAILED",
};
export type Metric = keyof typeof labels;

/** What one trial found. A list holds latencies, which are pooled over the rounds. */
export type Sample = Partial<Record<Metric, number | number[] | string>>;
/** By subject. */
export type Results = Record<string, Sample[]>;

function valuesOf(samples: Sample[] = [], metric: Metric): (number | number[] | string)[] {
  return samples.map((sample) => sample[metric]).filter((value) => value !== undefined);
}

export function figure(samples: Sample[] | undefined, metric: Metric, p = 50): number | undefined {
  const numbers = valuesOf(samples, metric)
    .flat()
    .filter((value) => typeof value === "number");
  return numbers.length > 0 ? percentile(numbers, p) : undefined;
}

/** The subjects that have a figure, lowest first. */
export function ranking(results: Results, metric: Metric, p?: number): { name: string; value: number }[] {
  return Object.entries(results)
    .flatMap(([name, samples]) => {
      const value = figure(samples, metric, p);
      return value === undefined ? [] : [{ name, value }];
    })
    .sort((a, b) => a.value - b.value);
}

export function rounded(value: number): string {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

export function spread(numbers: number[]): string {
  const [min, max] = [Math.min(...numbers), Math.max(...numbers)].map(rounded);
  return min === max ? `${min}` : `${rounded(median(numbers))} (${min}–${max})`;
}

function cell(values: (number | number[] | string)[]): string {
  if (values.length === 0) return "";
  const numbers = values.flat().filter((value) => typeof value === "number");
  if (values.some((value) => typeof value === "string")) return [...new Set(values)].join("; ");
  if (!values.some(Array.isArray)) return spread(numbers);
  return `p50 ${rounded(median(numbers))}, p99 ${rounded(percentile(numbers, 99))} (n=${numbers.length})`;
}

export function markdownTable(head: string[], rows: string[][]): string {
  const widths = head.map((_, x) => Math.max(3, ...[head, ...rows].map((row) => row[x]?.length ?? 0)));
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${widths.map((width, x) => (row[x] ?? "").padEnd(width)).join(" | ")} |`)
    .join("\n");
}

/** Every subject's figures, as `median (min–max)`. */
export function detailTable(results: Results): string {
  const rows = (Object.keys(labels) as Metric[])
    .map((metric) => [labels[metric], ...Object.values(results).map((samples) => cell(valuesOf(samples, metric)))])
    .filter((row) => row.slice(1).some(Boolean));
  return rows.length > 0 ? markdownTable(["", ...Object.keys(results)], rows) : "";
}
