import type { AvailableCommand } from "@agentclientprotocol/sdk";
import type { SkillInfo } from "../agent/skills/protocol.ts";

const ownCommands = [
  { name: "compact", description: "Summarise the conversation so far", input: { hint: "what to keep" } },
  { name: "continue", description: "Pick up a turn that failed or was interrupted" },
  { name: "reload", description: "Read settings, agents, models and memory again" },
] as const satisfies AvailableCommand[];

/** The core itself uses the skill that a message starts with. */
export function commandsWith(skills: SkillInfo[]): AvailableCommand[] {
  const free = skills.filter((skill) => !ownCommands.some(({ name }) => name === skill.name.toLowerCase()));
  return [...ownCommands, ...free.map(({ name, description }) => ({ name, description, input: { hint: "the task" } }))];
}

/** Any other text that starts with a slash, such as a path, is an ordinary message. */
export function ownCommandIn(text: string): { name: (typeof ownCommands)[number]["name"]; rest: string } | undefined {
  const [, typed, rest = ""] = /^\s*\/(\S+)(.*)$/s.exec(text) ?? [];
  const command = ownCommands.find(({ name }) => name === typed?.toLowerCase());
  return command && ("input" in command || !rest.trim()) ? { name: command.name, rest: rest.trim() } : undefined;
}
