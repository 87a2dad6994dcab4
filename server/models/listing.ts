import * as z from "zod";
import type { Env } from "../base/home.ts";
import type { Secrets } from "../base/secrets.ts";
import { modelFacts } from "../config/catalogue.ts";
import type { ListedModel } from "../config/model-draft.ts";
import { Placeholders } from "../config/placeholders.ts";
import { presets } from "../config/presets.ts";
import type { ModelProfile } from "../config/profile.ts";
import { readJson } from "./exchange.ts";
import { explain } from "./failures/explain.ts";
import { ReplyFault } from "./failures/faults.ts";
import { headersFor } from "./headers.ts";
import { openTransport } from "./transport.ts";

// Someone is waiting, and a list takes no thinking.
const READ_TIMEOUT_MS = 15_000;
const NOT_FOR_CHAT = /embed|rerank|whisper|\btts\b|dall-e|moderation|transcribe|realtime|\bimagen?\b|\bveo\b|\bsora\b/i;

const lenient = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> => schema.optional().catch(undefined);
const tokens = lenient(z.int().positive());
// Each server has its own name for the window: vLLM and SGLang, OpenRouter and Kimi, Anthropic and LiteLLM, llama.cpp.
const entrySchema = z.object({
  id: z.string().min(1).max(200),
  max_model_len: tokens,
  context_length: tokens,
  max_input_tokens: tokens,
  meta: lenient(z.object({ n_ctx: tokens })),
  max_tokens: tokens,
  top_provider: lenient(z.object({ max_completion_tokens: tokens })),
  architecture: lenient(z.object({ input_modalities: z.array(z.string()) })),
  supports_image_in: lenient(z.boolean()),
});
const listSchema = z.object({ data: z.array(lenient(entrySchema)).nullable() });
const loadedSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });

/** The chat models that a profile's server offers. Rejects with a `ModelError`. */
export async function listModels(
  profile: ModelProfile,
  { env, secrets, signal }: { env: Env; secrets: Secrets; signal: AbortSignal },
): Promise<ListedModel[]> {
  const brief = { ...profile, readTimeoutMs: READ_TIMEOUT_MS };
  const transport = await openTransport(brief, env);
  const { pathname, search } = new URL(profile.baseUrl);
  const base = pathname.replace(/\/$/, "");
  const isClaude = profile.apiStyle === "messages";
  try {
    const own = await headersFor(profile, { placeholders: new Placeholders(env, secrets), secrets, signal });
    const headers = isClaude ? { "anthropic-version": "2023-06-01", ...own } : own;
    const get = async (path: string): Promise<unknown> =>
      readJson(await transport.send(path, headers, undefined, signal));
    const list = listSchema.safeParse(
      await get(isClaude ? `${base}/v1/models${search ? "" : "?limit=1000"}` : `${base}/models`),
    );
    if (!list.success) throw new ReplyFault("bad_reply");

    const loadedPath = profile.preset && presets[profile.preset].loadedPath;
    // The list is of use without the windows.
    const loaded = loadedPath
      ? loadedSchema.safeParse(await get(base.replace(/\/v1$/, "") + loadedPath).catch(() => {})).data
      : undefined;
    const served = new Map(loaded?.models.map(({ name, context_length }) => [name, context_length]));
    return (list.data.data ?? []).flatMap((entry) =>
      entry && !NOT_FOR_CHAT.test(entry.id) ? describe(entry, served.get(entry.id)) : [],
    );
  } catch (error) {
    signal.throwIfAborted();
    throw explain(error, brief, transport, secrets);
  }
}

function describe(entry: z.infer<typeof entrySchema>, servedTokens: number | undefined): ListedModel {
  // Gemini lists its models under a folder, and takes them without.
  const modelId = entry.id.replace(/^models\/(?=gem)/, "");
  const most = entry.top_provider?.max_completion_tokens ?? entry.max_tokens;
  return {
    modelId,
    contextTokens:
      servedTokens ?? entry.max_model_len ?? entry.meta?.n_ctx ?? entry.context_length ?? entry.max_input_tokens,
    // A server's most may be its whole window, so it only ever lowers the usual limit.
    outputTokens: most && most < modelFacts(modelId).outputTokens ? most : undefined,
    vision: entry.architecture?.input_modalities.includes("image") ?? entry.supports_image_in,
  };
}
