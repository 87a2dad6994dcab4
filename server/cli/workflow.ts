import type { Command } from "commander";
import { bypassOption, EXIT_CODES, filled, seconds, workdirOption } from "./values.ts";

const NOTES = `
It never asks. Agents' calls are approved as in icode run, and a node that asks
a question fails.

${EXIT_CODES}`;

function withRunOptions(command: Command): Command {
  return command
    .option("--trust", "let this workflow's present code run, now and until it changes")
    .addOption(bypassOption())
    .option("--timeout <seconds>", "stop after this long", seconds)
    .option("-q, --quiet", "print only the outputs, warnings and errors")
    .option("--json", "print the outcome and the outputs as a line of JSON")
    .addHelpText("after", NOTES);
}

export function addWorkflowCommands(program: Command, finish: (code: number) => void): void {
  const workflow = program.command("workflow").description("list, check, run and resume workflows");
  const reading = (command: Command): Command => command.addOption(workdirOption()).option("--json", "print JSON");

  reading(workflow.command("list", { isDefault: true }))
    .description("list the workflows, running none of their code")
    .action(async (options) => (await import("../workflows/cli/lists.ts")).listWorkflows(options));

  reading(workflow.command("validate"))
    .description("load a workflow and check it; this runs its top-level code, and no node")
    .argument("<path>", "its file or folder", filled)
    .action(async (path: string, options) =>
      finish(await (await import("../workflows/cli/validate.ts")).validateWorkflow(path, options)),
    );

  withRunOptions(
    workflow
      .command("run")
      .description("run a workflow and print its outputs")
      .argument("<id>", "as in icode workflow list", filled)
      .option("--input <text>", "the text for the first node; - reads it from standard input")
      .option("-m, --model <profile>", "the model for agents that have none of their own", filled)
      .addOption(workdirOption().conflicts("session"))
      .option("-s, --session <id>", "add the run to this workflow session", filled),
  ).action(async (id: string, options) =>
    finish(await (await import("../workflows/cli/run.ts")).runWorkflow(id, options)),
  );

  reading(workflow.command("runs"))
    .description("list the runs of this directory")
    .action(async (options) => (await import("../workflows/cli/lists.ts")).listRuns(options));

  withRunOptions(
    workflow
      .command("resume")
      .description("carry on a run that failed, was cancelled or was killed; finished nodes do not run again")
      .argument("<run>", "its id, or its session's", filled)
      .option("--accept-changes", "resume even if the source has changed since"),
  ).action(async (run: string, options) => {
    const [{ resumeWorkflow }, { confirm }] = await Promise.all([
      import("../workflows/cli/run.ts"),
      import("../base/ask.ts"),
    ]);
    finish(await resumeWorkflow(run, options, confirm));
  });
}
