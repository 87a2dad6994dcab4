import type { Env } from "../base/home.ts";
import type { Secrets } from "../base/secrets.ts";
import { Placeholders } from "../config/placeholders.ts";
import type { ModelProfile } from "../config/profile.ts";
import type { WireFormat } from "../config/providers.ts";
import type { Reply } from "./conversation.ts";
import { exchange } from "./exchange.ts";
import { explain, ServiceFault } from "./failures.ts";
import { HistoryEncoder } from "./history.ts";
import { isRecord, wellFormedJson } from "./json.ts";
import { type Model, ModelError, type ModelRequest } from "./model.ts";
import { ReplyDraft } from "./reply-draft.ts";
import { openTransport } from "./transport.ts";
import type { CallOptions, CreateWire } from "./wire.ts";

const wires: Record<WireFormat, () => Promise<{ createWire: CreateWire }>> = {
  chat_completions: () => import("./chat-completions.ts"),
  responses: () => import("./responses.ts"),
  messages: () => import("./messages.ts"),
};

/** Loads what the profile's format needs. Nothing is contacted, and no command is run, until `ask`. */
export async function connectModel(
  profile: ModelProfile,
  { env, secrets }: { env: Env; secrets: Secrets },
): Promise<Model> {
  const wire = (await wires[profile.apiStyle]()).createWire(profile);
  const transport = await openTransport(profile, env);
  const origin = `${profile.apiStyle} ${profile.baseUrl.split("?")[0]} ${profile.modelId}`;
  const history = new HistoryEncoder(origin, wire.items);
  const placeholders = new Placeholders(env, secrets);
  const owner = (key: string): string => `${key} of the model profile "${profile.name}"`;

  async function headers(signal: AbortSignal): Promise<CallOptions["headers"]> {
    const fill = async (text: string, key: string): Promise<string> => {
      const value = await placeholders.fill(text, owner(key), signal);
      if (/^[\t -~]*$/.test(value)) return value;
      const cause = `${owner(key)} holds a line break or a character that is not ASCII`;
      throw new ModelError("bad_header", `Nothing was sent: ${cause}. Enter it again.`);
    };
    const key = await fill(profile.apiKey, "api_key");
    secrets.add(key);
    const all: CallOptions["headers"] = {
      "content-type": "application/json",
      authorization: key ? `Bearer ${key}` : null,
    };
    if (key && profile.quirks.keyHeader) all[profile.quirks.keyHeader] = key;
    for (const [name, value] of Object.entries(profile.headers)) {
      all[name.toLowerCase()] = await fill(value, "http_headers");
    }
    return all;
  }

  async function fillOption(value: unknown, signal: AbortSignal): Promise<unknown> {
    if (typeof value === "string") return placeholders.fill(value, owner("chat_options"), signal);
    if (!isRecord(value) && !Array.isArray(value)) return value;
    const filled: [string, unknown][] = [];
    for (const [key, each] of Object.entries(value)) filled.push([key, await fillOption(each, signal)]);
    return Array.isArray(value) ? filled.map(([, each]) => each) : Object.fromEntries(filled);
  }

  /** The conversation comes last, so that each body extends the one before. */
  async function body(request: ModelRequest, signal: AbortSignal): Promise<Buffer> {
    const fields = wire.fields(request);
    for (const [key, value] of Object.entries(profile.chatOptions)) {
      // null takes a field out.
      fields[key] = (await fillOption(value, signal)) ?? undefined;
    }
    const items = [...(wire.opening?.(request) ?? []).map(wellFormedJson), ...history.encode(request.messages)];
    return Buffer.from(`${wellFormedJson(fields).slice(0, -1)},"${wire.list}":[${items.join(",")}]}`);
  }

  return {
    async ask(request, { signal, onDelta }): Promise<Reply> {
      const attempt = async (): Promise<Reply> => {
        const draft = new ReplyDraft(onDelta);
        const sent = { headers: await headers(signal), body: await body(request, signal) };
        await exchange({ wire, transport, draft, signal, ...sent });
        signal.throwIfAborted();
        return draft.finish(origin, request.messages);
      };
      try {
        return await attempt().catch((error: unknown) => {
          // A key from a command may have expired since it was fetched.
          const isRejected = error instanceof ServiceFault && (error.status === 401 || error.status === 403);
          if (isRejected && placeholders.forgetOutputs()) return attempt();
          throw error;
        });
      } catch (error) {
        signal.throwIfAborted();
        throw explain(error, profile, transport, secrets);
      }
    },
  };
}
