import { isRecord } from "../../../base/json.ts";
import type { Context, Registry, ToolDefinition } from "../api.d.ts";
import type { Work } from "../messages.ts";

// No model reads more, and the rest would only fill icode's memory.
const MAX_TEXT_CHARS = 4_000_000;

type Before = Parameters<Registry["beforeTool"]>[0];
type After = Parameters<Registry["afterTool"]>[0];

/** What an extension has registered, and the calling of it. */
export class Registered {
  readonly #tools = new Map<string, ToolDefinition<never>>();
  readonly #contexts = new Map<string, Parameters<Registry["context"]>[1]>();
  readonly #before: Before[] = [];
  readonly #after: After[] = [];

  readonly registry: Registry = {
    tool: (tool) => addOnce(this.#tools, tool.name, tool, tool.execute),
    context: (name, provide) => addOnce(this.#contexts, name, provide, provide),
    beforeTool: (check) => void this.#before.push(check),
    afterTool: (review) => void this.#after.push(review),
  };

  get manifest(): object {
    const [before, after] = [this.#before.length > 0, this.#after.length > 0];
    return { tools: [...this.#tools.values()], contexts: [...this.#contexts.keys()], before, after };
  }

  /** Undefined if there is nothing to add or change. */
  async run(work: Work, context: Context): Promise<unknown> {
    switch (work.type) {
      case "tool": {
        const tool = this.#tools.get(work.name);
        if (!tool) throw new Error(`It no longer has the tool ${work.name}. Use /reload.`);
        const given = await tool.execute(context, work.input as never);
        return textOf(typeof given === "string" ? given : JSON.stringify(given), "execute") ?? "Done.";
      }
      case "context":
        return textOf(await this.#contexts.get(work.name)?.({ ...context, prompt: work.prompt }), "A context");
      case "before": {
        let { args } = work.call;
        for (const check of this.#before) {
          const given = (await check(context, { ...work.call, args })) ?? args;
          if (!isRecord(given)) throw new TypeError("beforeTool must return an object or nothing.");
          args = given;
        }
        return args;
      }
      case "after": {
        let { text } = work.result;
        for (const review of this.#after)
          text = textOf(await review(context, work.call, { ...work.result, text }), "afterTool") ?? text;
        return text;
      }
    }
  }
}

function addOnce<Value>(all: Map<string, Value>, name: string, value: Value, code: unknown): void {
  if (typeof code !== "function") throw new TypeError(`${name} was registered without a function.`);
  if (all.has(name)) throw new Error(`${name} was registered twice.`);
  all.set(name, value);
}

function textOf(given: unknown, giver: string): string | undefined {
  if (given === undefined || given === null) return undefined;
  if (typeof given !== "string") throw new TypeError(`${giver} must return text or nothing.`);
  return given.length > MAX_TEXT_CHARS ? `${given.slice(0, MAX_TEXT_CHARS)}\n[The rest was dropped.]` : given;
}
