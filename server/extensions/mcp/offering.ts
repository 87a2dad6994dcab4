import { IcodeError, type Problem, toProblem } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { cutLine } from "../../tools/cap.ts";
import type { Tool } from "../../tools/tool.ts";
import { controlTools } from "./controls.ts";
import { type Item, menuOf } from "./menu.ts";
import { controlNames, MAX_NAME_CHARS } from "./names.ts";
import type { Server } from "./server.ts";
import { titleOf } from "./settings.ts";
import { serverTool } from "./tools.ts";

const MAX_INSTRUCTION_CHARS = 8000;

/** A server as one agent has it. */
export interface Member {
  settings: McpServer;
  server: Server;
}

/** What has come of a member. */
export interface Standing extends Member {
  /** All that the model may have, loaded or not. */
  items: Item[];
  /** Why it has nothing, or less than it might. */
  problem?: Problem;
}

/** What an agent's servers offer it. */
export class Offering {
  readonly members: Member[];
  readonly #taken: readonly string[];
  readonly #isReadOnly: boolean;
  readonly #loaded = new Set<string>();
  #last: { basis: unknown[]; offer: { tools: Tool[]; instructions: string } } | undefined;

  /** `taken` are the names of the agent's other tools. */
  constructor(members: Member[], taken: readonly string[], isReadOnly: boolean) {
    [this.members, this.#taken, this.#isReadOnly] = [members, taken, isReadOnly];
  }

  /** Each task starts with only the tools that are always loaded. */
  beginTask(): void {
    this.#loaded.clear();
  }

  /** The same object, for as long as nothing in it would differ. */
  get offer(): { tools: Tool[]; instructions: string } {
    const basis = [...this.members.map(({ server }) => server.catalogue), ...this.#loaded];
    const last = this.#last;
    if (last?.basis.length === basis.length && last.basis.every((each, at) => each === basis[at])) return last.offer;
    const parts = this.standings.map((standing) => this.#partOf(standing));
    const instructions = parts.flatMap((part) => part.instructions || []).join("\n\n");
    this.#last = { basis, offer: { tools: parts.flatMap(({ tools }) => tools), instructions } };
    return this.#last.offer;
  }

  get standings(): Standing[] {
    const taken = new Set(this.#taken);
    const claim = (settings: McpServer, names: string[]): void => {
      const own = new Set<string>();
      const twin = names.find((name) => taken.has(name) || own.size === own.add(name).size);
      if (twin) throw clash(settings, twin);
      for (const name of names) taken.add(name);
    };
    return this.members.map((member): Standing => {
      const { settings, server } = member;
      const menu = server.catalogue ? menuOf(settings, server.catalogue) : [];
      const allowed = menu.filter(({ onlyReads }) => onlyReads || !this.#isReadOnly);
      const items = allowed.filter(({ name }) => name && name.length <= MAX_NAME_CHARS);
      const unfit = allowed.find((item) => !items.includes(item));
      try {
        const controls = settings.use_progressive_disclosure ? controlNames(settings) : [];
        claim(settings, [...controls, ...items.map(({ name }) => name)]);
        return { ...member, items, problem: server.problem ?? (unfit && tooLong(settings, unfit)) };
      } catch (error) {
        return { ...member, items: [], problem: toProblem(error) };
      }
    });
  }

  #partOf({ settings, server, items, problem }: Standing): { tools: Tool[]; instructions: string } {
    if (problem?.code === "mcp_name_clash") return { tools: [], instructions: "" };
    const onDemand = settings.use_progressive_disclosure;
    const shown = items.filter(
      ({ name, own }) => !onDemand || settings.always_load.includes(own) || this.#loaded.has(name),
    );
    const instructions = (): string => {
      const text = settings.expose_instructions && server.catalogue?.instructions;
      return text ? `The ${titleOf(settings)} says of its tools:\n${cutLine(text, MAX_INSTRUCTION_CHARS)}` : "";
    };
    const open = async (signal: AbortSignal): Promise<{ items: Item[]; instructions: string }> => {
      await server.use(async () => {}, signal);
      const { items = [], problem } = this.standings.find((each) => each.settings === settings) ?? {};
      if (problem && !items.length) throw new IcodeError(problem.code, problem.message);
      return { items, instructions: instructions() };
    };
    const controls = onDemand ? controlTools(settings, { loaded: this.#loaded, open }) : [];
    return {
      tools: [...controls, ...shown.map((item) => serverTool(item, settings, server))],
      // Listing the tools must not change the system prompt, so the list itself carries them until one is loaded.
      instructions: !onDemand || shown.length ? instructions() : "",
    };
  }
}

function clash(settings: McpServer, name: string): IcodeError {
  const next = "Give it a tool_name_prefix, or leave that one out of its allowed_tools.";
  return new IcodeError(
    "mcp_name_clash",
    `The ${titleOf(settings)} is not loaded: the tool name ${name} is taken. ${next}`,
  );
}

function tooLong(settings: McpServer, { name }: Item): Problem {
  const cause = `The tool "${cutLine(name, 100)}" of the ${titleOf(settings)} is left out`;
  return {
    code: "mcp_name_too_long",
    message: `${cause}: a name, with its prefix, has 1 to ${MAX_NAME_CHARS} characters.`,
  };
}
