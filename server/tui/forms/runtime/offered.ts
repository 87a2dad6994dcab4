import type { Runtime } from "../../../agent/editing/protocol.ts";
import { shorten } from "../../../base/printable.ts";
import { fromHome } from "../../../base/tilde.ts";
import { mcp as words } from "../../words/mcp.ts";
import { inFull } from "../../words/problems.ts";
import { skills as skillWords } from "../../words/skills.ts";
import type { Sheet } from "../sheet.ts";
import type { Group } from "./tabs.ts";

const MAX_SUMMARY_CHARS = 160;

function summaryOf(description: string): string {
  const first = description.replace(/\s+/g, " ").replace(/(?<=[.。]) .*/, "");
  return shorten(first, MAX_SUMMARY_CHARS);
}

export function skillGroups({ skills }: Runtime, { ui }: Sheet): Group[] {
  return [...new Set(skills.map(({ source }) => source))].map((source) => ({
    title: source ? fromHome(source, ui.env.HOME) : skillWords.inline,
    rows: skills
      .filter((skill) => skill.source === source)
      .map(({ name, description }) => [name, summaryOf(description)]),
  }));
}

export async function mcpGroups(_: Runtime, sheet: Sheet): Promise<Group[]> {
  const servers = await sheet.asker.ask("describe_mcp", {});
  return servers.map(({ name, state, onDemand, problem, tools }) => ({
    title: [name, words.states[state], ...(onDemand ? [words.onDemand] : [])].join(" · "),
    rows: [
      ...(problem ? [[words.problem, inFull(problem, "\n")] as [string, string]] : []),
      ...tools.map(({ name, description }): Group["rows"][number] => [name, summaryOf(description)]),
    ],
  }));
}
