import type { Command, Option } from "commander";
import { type Config, loadConfig } from "../agent/setup/config.ts";
import { Secrets } from "../base/secrets.ts";
import { discover } from "../workflows/discovery.ts";

/** Each asks icode for the candidates, so a saved script never goes stale. With none, the shell offers files. */
export const completionScripts: Record<string, string> = {
  bash: `_icode() { COMPREPLY=($(icode complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _icode icode`,
  zsh: `_icode() { compadd -- $(icode complete -- "\${(@)words[2,CURRENT]}") || _files; }
compdef _icode icode`,
  fish: `function _icode
  set -l typed (commandline -ct)
  icode complete -- (commandline -opc)[2..] "$typed" | string match -e -r . || __fish_complete_path "$typed"
end
complete -c icode -f -a '(_icode)'`,
};

// A name comes from a file, perhaps a stranger's, and bash puts it on the command line unquoted.
const PLAIN_WORD = /^[\w./:@+-]+$/;

const config = (): Promise<Config> => loadConfig({ env: process.env, secrets: new Secrets() }, process.cwd());

/** The user's own names for the value of an option. */
async function valuesOf(option: Option): Promise<string[]> {
  if (option.long === "--model") return (await config()).models.profiles.map(({ id }) => id);
  if (option.long !== "--agent") return option.argChoices ?? [];
  return (await config()).agents.agents.flatMap(({ name, sub_agent_only }) => (sub_agent_only ? [] : name));
}

function argumentsOf(command: Command): string[] {
  if (command.name() !== "run" || command.parent?.name() !== "workflow")
    return command.registeredArguments[0]?.argChoices ?? [];
  return discover(process.env, process.cwd()).workflows.map(({ id }) => id);
}

/** What the last of the words typed after `icode` could become. */
export async function candidates(program: Command, words: string[]): Promise<string[]> {
  const [typed = "", before = ""] = words.toReversed();
  const command = words
    .slice(0, -1)
    .reduce((parent, word) => parent.commands.find((child) => child.name() === word) ?? parent, program);
  const help = command.createHelp();
  const options = help.visibleOptions(command);
  const awaiting = options.find(({ required, long, short }) => required && (before === long || before === short));
  const all = awaiting
    ? await valuesOf(awaiting)
    : typed.startsWith("-")
      ? options.flatMap(({ long }) => long ?? [])
      : [...help.visibleCommands(command).map((child) => child.name()), ...argumentsOf(command)];
  return all.filter((candidate) => candidate.startsWith(typed) && PLAIN_WORD.test(candidate));
}
