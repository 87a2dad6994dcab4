import { CommanderError } from "commander";
import { toProblem } from "../base/problem.ts";
import { problemLines } from "../base/report.ts";
import { runProgram } from "./program.ts";

const USAGE_ERROR = 2;

async function main(): Promise<number> {
  // A reader that has gone away, such as `head`, is no reason for a stack trace.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    return await runProgram(process.argv.slice(2));
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_ERROR;
    process.stderr.write(problemLines("error", toProblem(error)));
    return 1;
  }
}

void main().then((code) => {
  // Exits once the output has been taken, without waiting for idle connections.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
});
