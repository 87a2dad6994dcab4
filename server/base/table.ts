import { visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { printableLine } from "./printable.ts";

/** Prints columns that line up, on standard output. */
export function printTable(heading: string[], body: string[][]): void {
  const rows = [heading, ...body].map((row) => row.map(printableLine));
  const widths = heading.map((_, column) => Math.max(...rows.map((row) => visibleWidth(row[column] ?? ""))));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - visibleWidth(cell)));
    process.stdout.write(`${cells.join("  ").trimEnd()}\n`);
  }
}
