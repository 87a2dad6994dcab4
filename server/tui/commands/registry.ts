import type { Suggestion } from "../input/composer.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { words } from "../words.ts";
import { agentFeature } from "./agents.ts";
import { approvalFeature } from "./approval.ts";
import { configurationFeature } from "./configuration.ts";
import { contextFeature } from "./context.ts";
import { readingFeature } from "./reading.ts";
import { sessionsFeature } from "./sessions.ts";
import { tasksFeature } from "./tasks.ts";

export interface Invocation {
  name: string;
  rest: string;
  command?: SlashCommand;
}

/** A sign that, at the start of the input, stands for a command and lists its choices. */
const SHORTHANDS: Record<string, string> = { "#": "use-agent", $: "model" };

/** Every feature, and through them every command. */
export class Registry {
  readonly features: Feature[];

  constructor(ui: Ui) {
    const leaving: SlashCommand = { names: ["exit", "quit"], summary: words.commands.exit, run: () => ui.exit() };
    const areas = [
      sessionsFeature,
      contextFeature,
      approvalFeature,
      tasksFeature,
      agentFeature,
      configurationFeature,
      readingFeature,
    ];
    this.features = [...areas.map((make) => make(ui)), { commands: [leaving] }];
  }

  get #commands(): SlashCommand[] {
    return this.features.flatMap(({ commands = [] }) => commands);
  }

  /** Undefined for an ordinary prompt, such as one that starts with a path like `/usr/bin`. */
  parse(text: string): Invocation | undefined {
    const [start, name] = /^\/([\w-]+)(?:\s|$)/.exec(text) ?? [];
    if (!start || !name) return undefined;
    const command = this.#commands.find(({ names }) => names.includes(name.toLowerCase()));
    return { name, rest: text.slice(start.length).trim(), command };
  }

  /** What a half-typed command, or its half-typed choice, could become. */
  suggest(text: string): Suggestion[] {
    const typed = /^\/([\w-]*)$/.exec(text)?.[1]?.toLowerCase();
    if (typed === undefined) {
      const shorthand = SHORTHANDS[text.charAt(0)];
      return this.#choices(shorthand && !/\s/.test(text) ? `/${shorthand} ${text.slice(1)}` : text);
    }
    const found = this.#commands.flatMap(({ names, usage, summary }) => {
      const name = names.find((each) => each === typed) ?? names.find((each) => each.startsWith(typed));
      return name ? [{ text: `/${name}`, label: `/${name} ${usage ?? ""}`.trim(), summary }] : [];
    });
    return found.sort((a, b) => Number(b.text === `/${typed}`) - Number(a.text === `/${typed}`));
  }

  #choices(text: string): Suggestion[] {
    const { name, rest = "", command } = this.parse(text) ?? {};
    const [choices, typed] = [command?.choices?.() ?? [], rest.toLowerCase()];
    const exact = choices.filter(({ value }) => value.toLowerCase() === typed);
    const matching = exact.length ? exact : choices.filter(({ value }) => value.toLowerCase().startsWith(typed));
    return matching.map(({ value, summary }) => ({ text: `/${name} ${value}`, label: value, summary }));
  }
}
