import type { Command } from "commander";

/** Each asks icode for the candidates, so a saved script never goes stale. With none, the shell offers files. */
export const completionScripts: Record<string, string> = {
  bash: `_icode() { COMPREPLY=($(icode complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _icode icode`,
  zsh: `_icode() { compadd -- $(icode complete -- "\${(@)words[2,CURRENT]}") || _files; }
compdef _icode icode`,
  fish: `complete -c icode -a '(icode complete -- (commandline -opc)[2..] "$(commandline -ct)")'`,
};

/** What the last of the words typed after `icode` could become. */
export function candidates(program: Command, words: string[]): string[] {
  const [typed = "", before = ""] = words.toReversed();
  const command = words
    .slice(0, -1)
    .reduce((parent, word) => parent.commands.find((child) => child.name() === word) ?? parent, program);
  const help = command.createHelp();
  const options = help.visibleOptions(command);
  const awaiting = options.find(({ required, long, short }) => required && (before === long || before === short));
  const all = awaiting
    ? (awaiting.argChoices ?? [])
    : typed.startsWith("-")
      ? options.flatMap(({ long }) => long ?? [])
      : [
          ...help.visibleCommands(command).map((child) => child.name()),
          ...(command.registeredArguments[0]?.argChoices ?? []),
        ];
  return all.filter((candidate) => candidate.startsWith(typed));
}
