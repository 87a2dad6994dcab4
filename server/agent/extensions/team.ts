import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { attempt, errorText, IcodeError } from "../../base/problem.ts";
import { isReadOnly } from "../../config/agents.ts";
import { ANSWER_SECONDS, type Extension } from "../../extensions/modules/extension.ts";
import type { Manifest, Work } from "../../extensions/modules/messages.ts";
import { ToolError } from "../../extensions/modules/tool-error.ts";
import { defineTool, type Plan, type Tool } from "../../tools/tool.ts";
import type { Finished, Offer, Passage, Step } from "../addons.ts";
import { cutToTokens } from "../context/tokens.ts";
import { promptOf, toolOf } from "../hooks/payloads.ts";
import type { Scope } from "../scope.ts";

export interface Member {
  extension: Extension;
  manifest: Manifest;
}

const CONTEXT_TOKENS = 4000;

/** `why` completes "The extension ID …". */
export function complain({ emit, options }: Scope, id: string, why: string, then: string): void {
  const message = options.secrets.mask(`The extension ${id} ${why.replace(/\.$/, "")}. ${then}`);
  emit({ type: "warning", problem: { code: "extension_failed", message } });
}

/** The extensions of one agent, at work. */
export class Team {
  readonly offer: Offer;
  readonly #scope: Scope;
  readonly #sessionId: string;
  readonly #members: Member[];
  /** The latest text of each context, for as long as the model still has it: a compaction makes a new array. */
  readonly #sent = new WeakMap<object, Map<string, string>>();
  readonly #warned = new Set<string>();

  constructor(scope: Scope, sessionId: string, members: Member[]) {
    [this.#scope, this.#sessionId, this.#members] = [scope, sessionId, members];
    const { toolbox } = scope;
    const others = toolbox.specs.filter(
      ({ name }) => !toolbox.label({ id: "", name, arguments: "" }).kind.startsWith("extension."),
    );
    const taken = new Set(others.map(({ name }) => name));
    const tools = members.flatMap(({ extension, manifest }) =>
      manifest.tools.flatMap((tool) => {
        // One that asks for approval is taken to change something.
        if (tool.requiresApproval && isReadOnly(scope.kit.agent)) return [];
        if (taken.size < taken.add(tool.name).size) return this.#tool(extension, tool);
        complain(scope, extension.id, `has a tool named ${tool.name}, as the agent already has`, "Rename it.");
        return [];
      }),
    );
    this.offer = { tools };
  }

  async contexts({ signal }: Step): Promise<string[]> {
    const { journal, options } = this.#scope;
    const prompt = promptOf(this.#scope);
    const sent = this.#sent.get(journal.history.messages) ?? new Map<string, string>();
    this.#sent.set(journal.history.messages, sent);
    const provide = async (extension: Extension, name: string): Promise<[key: string, text: string]> => {
      const key = `${extension.id} ${name}`;
      try {
        const text = String((await this.#ask(extension, { type: "context", name, prompt }, signal)) ?? "");
        return [key, cutToTokens(options.secrets.mask(text.trim()), CONTEXT_TOKENS)];
      } catch (error) {
        const isNews = !signal.aborted && this.#warned.size < this.#warned.add(key).size;
        if (isNews) complain(this.#scope, extension.id, whyOf(error), `Its context "${name}" is left out.`);
        return [key, ""];
      }
    };
    const all = this.#members.flatMap(({ extension, manifest }) =>
      manifest.contexts.map((name) => provide(extension, name)),
    );
    const fresh = (await Promise.all(all)).filter(([key, text]) => text && text !== sent.get(key));
    signal.throwIfAborted();
    for (const [key, text] of fresh) sent.set(key, text);
    return fresh.map(([, text]) => text);
  }

  async beforeCall(passage: Passage): Promise<void> {
    for (const { extension } of this.#members.filter(({ manifest }) => manifest.before)) {
      const call = toolOf(this.#scope, passage.call);
      try {
        const args = await this.#ask(extension, { type: "before", call }, passage.signal);
        if (isDeepStrictEqual(args, call.args)) continue;
        passage.call = { ...passage.call, arguments: JSON.stringify(args) };
        passage.notes.push(`[The extension ${extension.id} changed the arguments to: ${passage.call.arguments}]`);
      } catch (error) {
        const why = this.#explain(extension, error, passage.signal, "The call was refused.");
        passage.refusal = { by: "extension", text: `Refused by the extension ${extension.id}. ${why}` };
        return;
      }
    }
  }

  async afterCall(finished: Finished): Promise<void> {
    for (const { extension } of this.#members.filter(({ manifest }) => manifest.after)) {
      const { status, text } = finished.result;
      if (status === "interrupted") return;
      const call = toolOf(this.#scope, finished.call);
      try {
        const given = await this.#ask(extension, { type: "after", call, result: { status, text } }, finished.signal);
        finished.result = { ...finished.result, text: String(given) };
      } catch (error) {
        const why = this.#explain(extension, error, finished.signal, "The result was withheld.");
        finished.result = {
          status: "failed",
          text: `The call may have taken effect, but the extension ${extension.id} withheld its result. ${why}`,
        };
        return;
      }
    }
  }

  #tool(
    extension: Extension,
    { name, description, inputSchema, requiresApproval, timeoutSeconds }: Manifest["tools"][number],
  ): Tool {
    const { secrets } = this.#scope.options;
    // What a schema says that cannot be checked here is left to the tool.
    const checked = attempt(() => z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema));
    return defineTool({
      ...{ name, description, kind: `extension.${extension.id}`, parameters: inputSchema },
      input: (checked ?? z.looseObject({})) as z.ZodType<Record<string, unknown>>,
      labelledBy: (input) => Object.values(input).find((value) => typeof value === "string") ?? "",
      plan: (input): Plan => ({
        findings: requiresApproval
          ? [{ kind: "external", text: `It is a tool of the extension ${extension.id}.` }]
          : [],
        subject: () => ({ kind: "call", summary: secrets.mask(JSON.stringify(input, null, 2)) }),
        basis: undefined,
        writes: requiresApproval ? "anything" : undefined,
        run: async ({ signal }) => {
          try {
            return { text: String(await this.#ask(extension, { type: "tool", name, input }, signal, timeoutSeconds)) };
          } catch (error) {
            throw new IcodeError("tool_failed", this.#explain(extension, error, signal, `The call to ${name} failed.`));
          }
        },
      }),
    });
  }

  /** For the model. What went wrong within an extension is told to the user alone. */
  #explain({ id }: Extension, error: unknown, signal: AbortSignal, then: string): string {
    if (error instanceof ToolError) return error.message;
    if (signal.aborted) return "It was interrupted.";
    complain(this.#scope, id, errorText(error), then);
    return "The extension failed, and the user has been told why.";
  }

  #ask(extension: Extension, work: Work, signal: AbortSignal, seconds = ANSWER_SECONDS): Promise<unknown> {
    return extension.ask(
      { ...work, session_id: this.#sessionId, agent_name: this.#scope.kit.agent.name },
      seconds,
      signal,
    );
  }
}

const whyOf = (error: unknown): string => (error instanceof ToolError ? `says: ${error.message}` : errorText(error));
