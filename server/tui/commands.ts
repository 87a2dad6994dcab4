import type { Command } from "../agent/protocol.ts";
import { words } from "./words.ts";

export interface CommandContext {
  send(command: Command): void;
  exit(): void;
}

export interface SlashCommand {
  /** The first is the one that is shown. */
  names: [string, ...string[]];
  summary: string;
  run(context: CommandContext): void;
}

const commands: SlashCommand[] = [
  { names: ["new"], summary: words.commands.new, run: ({ send }) => send({ type: "new_session" }) },
  { names: ["exit", "quit"], summary: words.commands.exit, run: ({ exit }) => exit() },
];

/** The commands that a half-typed `/name` could become, each with the name that matched. */
export function suggestCommands(text: string): { name: string; command: SlashCommand }[] {
  const typed = /^\/([\w-]*)$/.exec(text)?.[1]?.toLowerCase();
  if (typed === undefined) return [];
  return commands.flatMap((command) => {
    const name = command.names.find((candidate) => candidate.startsWith(typed));
    return name ? [{ name, command }] : [];
  });
}

/** Undefined for an ordinary prompt, such as one that starts with a path like `/usr/bin`. */
export function parseCommand(text: string): { name: string; rest: string; command?: SlashCommand } | undefined {
  const [start, name] = /^\/([\w-]+)(?:\s|$)/.exec(text) ?? [];
  if (!start || !name) return undefined;
  const command = commands.find(({ names }) => names.includes(name.toLowerCase()));
  return { name, rest: text.slice(start.length).trim(), command };
}
