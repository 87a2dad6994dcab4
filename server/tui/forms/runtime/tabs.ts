import type { Runtime } from "../../../agent/editing/protocol.ts";
import { fromHome } from "../../../base/tilde.ts";
import { agents } from "../../words/agents.ts";
import { builtIn } from "../../words/built-in.ts";
import { forms } from "../../words/forms.ts";
import { mcp } from "../../words/mcp.ts";
import { models } from "../../words/models.ts";
import { skills } from "../../words/skills.ts";
import type { Labels } from "../field.ts";
import type { Sheet } from "../sheet.ts";
import { extensionsTab, hooksTab } from "./addons.ts";
import { externalTab } from "./external.ts";
import { mcpGroups, skillGroups } from "./offered.ts";
import { telemetryTab } from "./telemetry.ts";

/** A heading, and under it names with what there is to say of each. */
export interface Group {
  title: string;
  rows: [name: string, detail?: string][];
}

export interface RuntimeTab {
  id: string;
  title(): string;
  /** Called when the dialog opens. `sheet.asker` asks the core for more. */
  groups(runtime: Runtime, sheet: Sheet): Group[] | Promise<Group[]>;
}

const { runtime: words } = forms;
/** These come with every agent, or have a tab of their own. */
const UNLISTED = /^(context|skill|mcp)$/;

const labelled = (labels: Labels, key: string): string | undefined => labels[key]?.[0];

function modelGroups({ agent, model }: Runtime, { ui }: Sheet): Group[] {
  const source = (path: string | undefined, otherwise: string): [string, string] => [
    words.source,
    path ? fromHome(path, ui.env.HOME) : otherwise,
  ];
  const rows: Group["rows"] = model
    ? [
        [words.name, model.name],
        [words.modelId, model.modelId],
        [words.address, model.baseUrl],
        [words.format, labelled(models.labels, `api_style=${model.apiStyle}`) ?? model.apiStyle],
        [words.window, model.contextTokens.toLocaleString("en-US")],
        [words.output, model.outputTokens.toLocaleString("en-US")],
        source(model.path, words.environment),
      ]
    : [];
  return [
    { title: words.model, rows },
    { title: words.agent, rows: [[words.name, agent.name], source(agent.path, words.builtIn)] },
  ];
}

/** With the kind as files spell it, since hooks and approval levels go by that. */
function kindName(kind: string): string {
  const name = labelled(agents.labels, kind === "sub_agent" ? "sub_agents.agents" : `tools.builtins=${kind}`);
  return name ? `${name} · ${kind}` : kind;
}

function toolGroups({ tools }: Runtime): Group[] {
  const kinds = new Set(tools.map(({ kind }) => kind).filter((kind) => !UNLISTED.test(kind)));
  return [...kinds].map((kind) => ({
    title: kindName(kind),
    rows: tools
      .filter((tool) => tool.kind === kind)
      .map(({ name, description }) => [name, builtIn.say(description.replace(/(?<=\.)\s.*/s, ""))]),
  }));
}

export const runtimeTabs: RuntimeTab[] = [
  { id: "model", title: () => words.model, groups: modelGroups },
  { id: "tools", title: () => words.tools, groups: toolGroups },
  { id: "mcp", title: () => mcp.title, groups: mcpGroups },
  { id: "skills", title: () => skills.title, groups: skillGroups },
  {
    id: "files",
    title: () => words.files,
    groups: ({ memory }) => memory.map(({ source, files }) => ({ title: source, rows: files.map((name) => [name]) })),
  },
  hooksTab,
  extensionsTab,
  externalTab,
  telemetryTab,
];
