import type { AvailableCommand } from "@agentclientprotocol/sdk";

export const ownCommands = [
  { name: "compact", description: "Summarise the conversation so far", input: { hint: "what to keep" } },
  { name: "continue", description: "Pick up a turn that failed or was interrupted" },
  { name: "reload", description: "Read settings, agents, models and memory again" },
] as const satisfies AvailableCommand[];

/** Any other text that starts with a slash, such as a path, is an ordinary message. */
export function ownCommandIn(text: string): { name: (typeof ownCommands)[number]["name"]; rest: string } | undefined {
  const [, typed, rest = ""] = /^\s*\/(\S+)(.*)$/s.exec(text) ?? [];
  const command = ownCommands.find(({ name }) => name === typed?.toLowerCase());
  return command && ("input" in command || !rest.trim()) ? { name: command.name, rest: rest.trim() } : undefined;
}
