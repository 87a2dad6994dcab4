import type { Suggestion } from "../input/composer.ts";
import type { Draft } from "../input/draft.ts";
import { chatTabFeature } from "../sidebar/chat.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { addonsFeature } from "./addons.ts";
import { agentFeature } from "./agents.ts";
import { approvalFeature } from "./approval.ts";
import { buddyFeature } from "./buddy.ts";
import { configurationFeature } from "./configuration.ts";
import { contextFeature } from "./context.ts";
import { inputFeature } from "./input.ts";
import { interfaceFeature } from "./interface.ts";
import { mcpFeature } from "./mcp.ts";
import { readingFeature } from "./reading.ts";
import { sessionsFeature } from "./sessions.ts";
import { skillsFeature } from "./skills.ts";
import { tasksFeature } from "./tasks.ts";
import { themesFeature } from "./themes.ts";
import { workflowFeature } from "./workflow.ts";

export interface Invocation {
  name: string;
  rest: string;
  command?: SlashCommand;
  /** Its text goes on past the one line that a built-in command may have. */
  overruns: boolean;
}

/** A sign that, at the start of the input, stands for a command and lists its choices. */
const SHORTHANDS: Record<string, string> = { "#": "use-agent", $: "model" };

/** Every feature, and through them every command. */
export class Registry {
  readonly features: Feature[];

  constructor(ui: Ui) {
    const areas = [
      sessionsFeature,
      chatTabFeature,
      tasksFeature,
      contextFeature,
      approvalFeature,
      agentFeature,
      configurationFeature,
      readingFeature,
      skillsFeature,
      mcpFeature,
      addonsFeature,
      workflowFeature,
      inputFeature,
      themesFeature,
      buddyFeature,
    ];
    this.features = [...areas.map((make) => make(ui)), interfaceFeature(ui, () => this.builtIn)];
  }

  get builtIn(): SlashCommand[] {
    return this.features.flatMap(({ commands = [] }) => commands);
  }

  /** Undefined for an ordinary prompt, such as one that starts with a path like `/usr/bin`. */
  parse(text: string): Invocation | undefined {
    const [start, name] = /^\/([\w-]+)(?=\s|$)/.exec(text) ?? [];
    if (!start || !name) return undefined;
    const rest = text.slice(start.length).trimEnd();
    const isNamed = ({ names }: SlashCommand): boolean => names.includes(name.toLowerCase());
    const own = this.builtIn.find(isNamed);
    const command = own ?? this.#others.find(isNamed);
    return { name, rest: rest.trimStart(), command, overruns: own !== undefined && rest.includes("\n") };
  }

  /** What a half-typed command, choice or file name could become. */
  suggest(draft: Draft, settled: boolean): Suggestion[] {
    const text = draft.outline;
    const typed = /^\/([\w-]*)$/.exec(text)?.[1]?.toLowerCase();
    if (typed !== undefined) return this.#names(typed);
    const shorthand = SHORTHANDS[text.charAt(0)];
    const choices = this.#choices(shorthand && !/\s/.test(text) ? `/${shorthand} ${text.slice(1)}` : text);
    return choices.length ? choices : this.features.flatMap((feature) => feature.suggest?.(draft, settled) ?? []);
  }

  get #others(): SlashCommand[] {
    const taken = new Set(this.builtIn.flatMap(({ names }) => names));
    return this.features
      .flatMap((feature) => feature.moreCommands?.() ?? [])
      .filter(({ names }) => !taken.has(names[0]));
  }

  #names(typed: string): Suggestion[] {
    const found = [...this.builtIn, ...this.#others].flatMap(({ names, usage, summary }) => {
      const name = names.find((each) => each === typed) ?? names.find((each) => each.startsWith(typed));
      return name ? [{ text: usage ? `/${name} ` : `/${name}`, label: `/${name}`, usage, summary }] : [];
    });
    return found.sort((a, b) => Number(b.label === `/${typed}`) - Number(a.label === `/${typed}`));
  }

  #choices(text: string): Suggestion[] {
    const { name, rest = "", command } = (!text.includes("\n") && this.parse(text)) || {};
    const [choices, typed] = [command?.choices?.() ?? [], rest.toLowerCase()];
    const exact = choices.filter(({ value }) => value.toLowerCase() === typed);
    const matching = exact.length ? exact : choices.filter(({ value }) => value.toLowerCase().startsWith(typed));
    return matching.map(({ value, label = value, ...choice }) => ({
      ...{ ...choice, label },
      text: `/${name} ${value}${choice.usage ? " " : ""}`,
      partial: choice.usage !== undefined,
    }));
  }
}
