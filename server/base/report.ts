import { printable } from "./printable.ts";
import type { Problem } from "./problem.ts";

/** A problem as the lines that a command prints on standard error. */
export function problemLines(label: "error" | "warning", { message, detail }: Problem): string {
  return printable(`${label}: ${message}\n${detail ? `detail: ${detail}\n` : ""}`);
}

export function printProblem(label: "error" | "warning", problem: Problem): void {
  process.stderr.write(problemLines(label, problem));
}
