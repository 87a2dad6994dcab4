import type { AgentFile } from "../../../config/agent-editing.ts";
import { external } from "../../words/external.ts";
import { forms } from "../../words/forms.ts";
import { mcp } from "../../words/mcp.ts";
import { skills } from "../../words/skills.ts";
import type { Form, Page } from "../form.ts";
import type { Sheet } from "../sheet.ts";

export interface AgentContext {
  form: Form;
  sheet: Sheet;
  file: AgentFile;
  /** Every agent, this one included. */
  files: AgentFile[];
}

/** Called for each key and frame. */
export type AgentPage = (context: AgentContext) => Page;

export interface AgentTab {
  /** For `/agents`. The first is the one that is shown. */
  names: [string, ...string[]];
  title(): string;
  /** Its pages, one under another. They load with the dialog, and each time that it opens. */
  load(sheet: Sheet): Promise<AgentPage>[];
}

const { agentTabs: titles } = forms;
const pages = (): Promise<typeof import("./pages.ts")> => import("./pages.ts");

export const agentTabs: AgentTab[] = [
  {
    names: ["basic"],
    title: () => titles.basic,
    load: (sheet) => [import("./basic.ts").then((m) => m.basicPage(sheet))],
  },
  { names: ["instructions"], title: () => titles.instructions, load: () => [pages().then((m) => m.instructionsPage)] },
  {
    names: ["tools"],
    title: () => titles.tools,
    load: (sheet) => [pages().then((m) => m.toolsPage), import("./extensions.ts").then((m) => m.extensionsPage(sheet))],
  },
  {
    names: ["sub-agents", "subagents"],
    title: () => titles.subAgents,
    load: () => [import("./sub-agents.ts").then((m) => m.subAgentsPage)],
  },
  {
    names: ["skills", "skill"],
    title: () => skills.title,
    load: () => [import("./skills.ts").then((m) => m.skillsPage)],
  },
  {
    names: ["mcp"],
    title: () => mcp.title,
    load: (sheet) => [import("./mcp/page.ts").then((m) => m.mcpPage(sheet))],
  },
  { names: ["memory"], title: () => titles.memory, load: () => [import("./memory.ts").then((m) => m.memoryPage)] },
  { names: ["compaction"], title: () => titles.compaction, load: () => [pages().then((m) => m.compactionPage)] },
  {
    names: ["acp"],
    title: () => external.tab,
    load: (sheet) => [import("./external.ts").then((m) => m.externalPage(sheet))],
  },
];
