import type { AgentProfile } from "../config/agents.ts";
import type { MemoryFile } from "./memory.ts";

/** The same for the whole life of a session, resumes included, so that services can cache it. */
export function systemPrompt(agent: AgentProfile, cwd: string, startedAt: number, memory: MemoryFile[]): string {
  const day = new Date(startedAt).toISOString().slice(0, 10);
  return [
    agent.instructions,
    `Working directory: ${cwd}\nPlatform: ${process.platform}\nSession started: ${day}`,
    ...memory.map(({ name, text }) => `Guidance and reference, from ${name}:\n<memory>\n${text}\n</memory>`),
  ].join("\n\n");
}
