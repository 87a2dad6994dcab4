import { type Command, Option } from "commander";
import { filled, seconds, workdirOption } from "./values.ts";

const NOTES = `
An editor starts this command and talks to it over standard input and output.
In Zed's settings:

  "agent_servers": {
    "icode": { "type": "custom", "command": "icode", "args": ["acp"] }
  }`;

const secondsOrNever = (text: string): number => (text.trim() && Number(text) <= 0 ? 0 : seconds(text));

export function addAcpCommand(program: Command, finish: (exitCode: number) => void): void {
  const modes = ["manual", "auto", "bypass"];
  program
    .command("acp")
    .description("work for an editor, over the Agent Client Protocol")
    .addOption(workdirOption())
    .option("-a, --agent <name>", "the agent of new sessions", filled)
    .addOption(new Option("--approval <mode>", "the mode that each session starts in").choices(modes))
    .option("--ask-user-timeout <seconds>", "go on without an answer after this long; 0 is never", secondsOrNever)
    .addHelpText("after", NOTES)
    .action(async (options) => finish(await (await import("../acp/main.ts")).runAcp(options)));
}
