import { Argument, Command, Option } from "commander";
import { version } from "../../package.json";
import { addAcpCommand } from "./acp.ts";
import { addApprovalCommands } from "./approvals.ts";
import { addHookCommands } from "./hooks.ts";
import { addMcpCommands } from "./mcp.ts";
import { addServeCommands, refuseOptionsBefore } from "./serve.ts";
import { addSessionCommands } from "./sessions.ts";
import { bypassOption, count, EXIT_CODES, filled, seconds, workdirOption } from "./values.ts";
import { addWorkflowCommands } from "./workflow.ts";

const EXAMPLES = `
Examples:
  icode serve                  Work in a browser; it goes on when the tab closes
  icode                        Work in this terminal
  icode -c                     Pick up the latest session in this directory
  icode run "fix the build"    Run one task and print the answer

Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or let icode ask for a model.
Profiles and sessions are kept in ~/.icode, or in ICODE_HOME.
F8 opens the manual from within icode.`;

const RUN_NOTES = `
It never asks. Calls on sensitive files, and file writes outside the working
directory, are refused unless --approval bypass is given. That guards against
accidents; it is no sandbox.

${EXIT_CODES}`;

/** Parses the arguments and runs one front end, which is loaded only then. Resolves with the exit code. */
export async function runProgram(args: string[]): Promise<number> {
  let exitCode = 0;
  const finish = (code: number): void => {
    exitCode = code;
  };
  const program = new Command("icode")
    .description("A coding agent that lives on your dev box and is reached from any browser.")
    .version(version, "-V, --version", "print the version")
    .helpOption("-h, --help", "show this help")
    .helpCommand("help [command]", "show the help for a command")
    .showHelpAfterError("Add --help to see the usage.")
    .enablePositionalOptions()
    .exitOverride();

  addServeCommands(program, finish);

  withSessionOptions(program.command("run"))
    .description("run one task without questions and print the answer")
    .argument("[prompt]", "the task; read from standard input if absent or -")
    .option("-t, --task <file>", "read the task from a file, relative to the working directory", filled)
    .addOption(bypassOption())
    .option("--timeout <seconds>", "stop after this long", seconds)
    .option("--max-turns <n>", "stop after this many model requests", count)
    .option("-q, --quiet", "print only the answer, warnings and errors")
    .option("--json", "print the answer, session id, duration and usage as JSON")
    .addOption(new Option("--events", "print each event as a line of JSON").conflicts("json"))
    .addHelpText("after", RUN_NOTES)
    .action(async (prompt: string | undefined, options, command: Command) => {
      if (prompt !== undefined && options.task) command.error("error: give a prompt or --task, not both.");
      const { runHeadless } = await import("../run/main.ts");
      exitCode = await runHeadless({ ...options, prompt: prompt === "-" ? undefined : prompt });
    });

  addWorkflowCommands(program, finish);
  addAcpCommand(program, finish);
  addSessionCommands(program);
  addApprovalCommands(program);
  addHookCommands(program, finish);
  addMcpCommands(program);
  program
    .command("trust")
    .description("show what this project would run, and trust it")
    .addOption(workdirOption())
    .option("-y, --yes", "do not ask")
    .action(async (options) => finish(await (await import("./trust.ts")).trust(options)));

  program
    .command("doctor")
    .summary("check the set-up, and say how to fix each fault")
    .description("check Node, the pty, git, your settings and the model, and say how to fix each")
    .option("-m, --model <profile>", "the model profile to send a one-word request to", filled)
    .action(async (options) => finish(await (await import("./doctor.ts")).doctor(options)));
  program
    .command("completion")
    .description("print a shell's script for Tab completion")
    .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish"]))
    .action(
      async (shell: string) =>
        void process.stdout.write(`${(await import("./completion.ts")).completionScripts[shell]}\n`),
    );
  program
    .command("complete [words...]", { hidden: true })
    .action(
      async (words: string[]) =>
        void process.stdout.write((await (await import("./completion.ts")).candidates(program, words)).join("\n")),
    );

  for (const [noun, list] of [
    ["model", "listModels"],
    ["agent", "listAgents"],
  ] as const) {
    program
      .command(noun)
      .description(`list the ${noun}s`)
      .command("list", { isDefault: true })
      .description(`list the ${noun}s that icode can use`)
      .action(async () => (await import("./lists.ts"))[list]());
  }

  withSessionOptions(program)
    .addOption(new Option("-c, --continue", "resume the latest session in this directory").conflicts("session"))
    .addHelpText("after", EXAMPLES)
    .allowExcessArguments()
    .hook("preSubcommand", refuseOptionsBefore)
    .action(async ({ continue: continueLatest, ...options }) => {
      const [word] = program.args;
      if (word !== undefined) program.error(`error: '${word}' is not a command. To give a task, use: icode run "…"`);
      exitCode = await (await import("../tui/main.ts")).runTui({ ...options, continueLatest });
    });

  await program.parseAsync(args, { from: "user" });
  return exitCode;
}

function withSessionOptions(command: Command): Command {
  return command
    .addOption(workdirOption())
    .option("-a, --agent <name>", "the agent to use", filled)
    .option("-m, --model <profile>", "the model profile to use, by id or name", filled)
    .option("-s, --session <id>", "resume a session", filled);
}
