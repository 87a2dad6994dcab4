// Parts that measure icode against itself or a plain program. Each other file in this folder is one, named by its stem,
// and exports `measure`. To try one alone: npx tsx test/bench/part.ts NAME
import { readdirSync } from "node:fs";
import { markdownTable, rounded } from "../results.ts";

export interface Figure {
  /** With its unit, as in "grep over 100,000 files, ms". */
  measure: string;
  value: number;
  /** What it is compared with, measured in the same run. */
  baseline?: { name: string; value: number };
  /** Bounds the ratio if there is a baseline, and otherwise the value. */
  atMost?: number;
  atLeast?: number;
}

/** `quick` takes fewer rounds. `tiny` also shrinks the input, to see that the part works. */
export type Measure = (size: { quick: boolean; tiny?: boolean }) => Promise<Figure[]>;

export const ownParts = readdirSync(import.meta.dirname)
  .filter((name) => name.endsWith(".ts") && name !== "index.ts")
  .map((name) => name.slice(0, -3));

function row({ measure, value, baseline, atMost, atLeast }: Figure): string[] {
  const [judged, unit] = baseline ? [value / baseline.value, "x"] : [value, ""];
  const target =
    atMost !== undefined ? `at most ${atMost}${unit}` : atLeast !== undefined ? `at least ${atLeast}${unit}` : "";
  const met = judged <= (atMost ?? judged) && judged >= (atLeast ?? judged);
  const beside = baseline ? [`${rounded(baseline.value)} (${baseline.name})`, `${judged.toFixed(2)}x`] : ["", ""];
  return [measure, rounded(value), ...beside, target, target && (met ? "met" : "missed")];
}

export async function runOwnParts(names: string[], size: Parameters<Measure>[0]): Promise<string> {
  const rows: string[][] = [];
  for (const name of ownParts.filter((part) => names.includes(part))) {
    console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${name}`);
    try {
      const { measure }: { measure: Measure } = await import(`./${name}.ts`);
      rows.push(...(await measure(size)).map(row));
    } catch (error) {
      console.error(error);
      process.exitCode = 1;
      rows.push([name, "FAILED"]);
    }
  }
  return rows.length ? markdownTable(["Measure", "icode", "Baseline", "Ratio", "Target", ""], rows) : "";
}
