import { type Problem, toProblem } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { type Catalogue, Link } from "./link.ts";
import type { Surroundings } from "./settings.ts";

export interface Report extends Omit<Catalogue, "tools" | "prompts"> {
  /** By the server's own names. */
  tools: string[];
  prompts: string[];
}

export type Trial = { report: Report; problem?: undefined } | { report?: undefined; problem: Problem };

/** Connects apart from any session, looks, and disconnects. */
export async function tryServer(server: McpServer, around: Surroundings, signal: AbortSignal): Promise<Trial> {
  let link: Link | undefined;
  try {
    link = await Link.open(server, around, signal);
    const { tools, prompts, instructions, ...rest } = await link.catalogue(signal);
    const names = { tools: tools.map(({ name }) => name), prompts: prompts.map(({ name }) => name) };
    return { report: { ...rest, ...names, instructions: around.secrets.mask(instructions) } };
  } catch (error) {
    return { problem: toProblem(error) };
  } finally {
    await link?.close();
  }
}
