import type { Env } from "../base/home.ts";
import { log } from "../base/log.ts";
import { HUGE_CHARS, letKeysIn } from "../base/paced.ts";
import type { Secrets } from "../base/secrets.ts";
import { Placeholders } from "../config/placeholders.ts";
import type { ModelProfile } from "../config/profile.ts";
import type { WireFormat } from "../config/providers.ts";
import type { Settings } from "../config/settings.ts";
import { capture } from "./capture.ts";
import { reportsStaleThinking } from "./claude-thinking.ts";
import { Continuation } from "./continuation.ts";
import type { Refused, Reply } from "./conversation.ts";
import { exchange } from "./exchange.ts";
import { explain, withoutRetry } from "./failures/explain.ts";
import { ServiceFault } from "./failures/faults.ts";
import { namedOutputLimit } from "./failures/overflow.ts";
import { headersFor, ownerOf } from "./headers.ts";
import { HistoryEncoder, latestChars, latestImages } from "./history.ts";
import { wellFormedJson } from "./json.ts";
import { leaveOut, type Sent } from "./mending.ts";
import type { AskOptions, Model, ModelRequest } from "./model.ts";
import { type Fields, optionsFor } from "./options.ts";
import { ReplyDraft } from "./reply-draft.ts";
import { openTransport } from "./transport.ts";
import type { CreateWire } from "./wire.ts";

const wires: Record<WireFormat, () => Promise<{ createWire: CreateWire }>> = {
  chat_completions: () => import("./chat-completions.ts"),
  responses: () => import("./responses.ts"),
  messages: () => import("./messages.ts"),
};

export interface ConnectOptions {
  env: Env;
  secrets: Secrets;
  settings?: Partial<Settings>;
  /** Where the raw capture goes. */
  sessionFolder?: string;
}

interface Outgoing extends Sent {
  headers: Record<string, string>;
  body: Buffer;
  /** The whole conversation, if the service is to keep it for the next request. */
  kept: Buffer[] | undefined;
}

/** Loads what the profile's format needs. Nothing is contacted, and no command is run, until `ask`. */
export async function connectModel(
  profile: ModelProfile,
  { env, secrets, settings, sessionFolder }: ConnectOptions,
): Promise<Model> {
  const wire = (await wires[profile.apiStyle]()).createWire(profile);
  const transport = await openTransport(profile, env);
  const origin = `${profile.apiStyle} ${profile.baseUrl.split("?")[0]} ${profile.modelId}`;
  const history = new HistoryEncoder(origin, profile.vision, wire.items);
  const placeholders = new Placeholders(env, secrets, settings?.["llm.credential_command.ttl_seconds"]);
  const continuation = new Continuation();
  let fullLimit = profile.maxOutputTokens;

  /** The limit of a model that icode does not know is a guess, which the service may correct. */
  function lowerLimit(refusal: string): boolean {
    const most = namedOutputLimit(refusal) ?? Infinity;
    if (most >= fullLimit) return false;
    fullLimit = most;
    return true;
  }

  async function prepare(request: ModelRequest, refused: Refused, signal: AbortSignal): Promise<Outgoing> {
    const limit = Math.max(1, Math.floor(Math.min(request.maxOutputTokens ?? Infinity, fullLimit)));
    const written = await placeholders.fillAll(profile.chatOptions.body, ownerOf(profile, "chat_options"), signal);
    const fitted = optionsFor(written as Fields, request, limit < profile.maxOutputTokens ? limit : undefined);
    const { options, betas } = wire.adapt?.(fitted) ?? { options: fitted };
    const fields = wire.fields(request, limit);
    // null takes a field out.
    for (const [key, value] of Object.entries(options)) fields[key] = value ?? undefined;

    const isHuge = latestChars(request.messages) > HUGE_CHARS;
    if (isHuge) await letKeysIn();
    const { pieces, ...sent } = history.encode(request, refused);
    if (isHuge) await letKeysIn();
    // A profile that names a response or a conversation itself is left to that.
    const kept = fields.store === true && !fields.previous_response_id && !fields.conversation ? pieces : undefined;
    const shortened = kept && continuation.shorten(request.messages, kept);
    if (shortened) fields.previous_response_id = shortened.previousId;
    const opening = (wire.opening?.(request) ?? []).map((item) => Buffer.from(`,${wellFormedJson(item)}`));
    const [first, ...rest] = [...opening, ...(shortened?.pieces ?? pieces)];
    // The conversation comes last, so that each body extends the one before.
    const start = Buffer.from(`${wellFormedJson(fields).slice(0, -1)},"${wire.list}":[`);
    const body = Buffer.concat([start, ...(first ? [first.subarray(",".length)] : []), ...rest, Buffer.from("]}")]);
    return { ...sent, body, kept, headers: await headersFor(profile, { placeholders, secrets, signal }, betas) };
  }

  async function send(
    { body, headers }: Outgoing,
    draft: ReplyDraft,
    { signal, onWarning }: AskOptions,
  ): Promise<void> {
    const watched =
      settings?.["log.raw_http_capture"] && sessionFolder ? capture(transport, sessionFolder, secrets) : undefined;
    const all = { "content-type": "application/json", authorization: null, ...headers };
    try {
      await exchange({ wire, transport: watched?.transport ?? transport, draft, signal, body, headers: all });
    } finally {
      const problem = watched?.save();
      if (problem) onWarning?.(problem);
    }
    signal.throwIfAborted();
  }

  /** Each way of mending takes something away for good, so this ends. */
  async function askAndMend(request: ModelRequest, options: AskOptions): Promise<Reply> {
    let refused: Refused = { origin, reasoning: false, images: [] };
    let hasFreshKey = false;
    for (;;) {
      const outgoing = await prepare(request, refused, options.signal);
      const draft = new ReplyDraft(options.onDelta);
      let reply: Reply;
      try {
        await send(outgoing, draft, options);
        reply = draft.finish(origin, request, fullLimit);
      } catch (error) {
        if (draft.hasActed) throw withoutRetry(explain(error, profile, transport, secrets));
        // What has been shown cannot be taken back.
        if (!(error instanceof ServiceFault) || draft.text || draft.reasoning) throw error;
        const { code } = explain(error, profile, transport, secrets);
        // The service's copy may have expired.
        if (/previous.response/i.test(error.message) && continuation.forget(request.messages)) continue;
        const less = leaveOut(error, code, outgoing, refused, request.messages);
        if (less && !(less.reasoning && reportsStaleThinking(profile))) refused = less;
        // A key from a command may have expired since it was fetched.
        else if (code === "auth_failed" && !hasFreshKey && placeholders.forgetOutputs()) hasFreshKey = true;
        else if (!lowerLimit(error.message) && !wire.heed?.(error.message)) throw error;
        continue;
      }
      if (outgoing.kept && draft.stored) continuation.remember(request.messages, outgoing.kept, reply, draft.stored);
      if (!request.side) warnOfImages(request, refused, options);
      return refused.reasoning || refused.images.length ? { ...reply, refused } : reply;
    }
  }

  function warnOfImages({ messages }: ModelRequest, { images }: Refused, { onWarning }: AskOptions): void {
    const warn = (message: string): void => onWarning?.({ code: "image_left_out", message });
    if (images.length) {
      warn(
        `The model service refused ${images.length === 1 ? "an image" : `${images.length} images`}, so the model got a note instead.`,
      );
    } else if (!profile.vision && latestImages(messages).length) {
      warn(
        `"${profile.name}" got a note in place of an image. If it can see images, set vision to true in its profile.`,
      );
    }
  }

  return {
    async ask(request, options): Promise<Reply> {
      const startedMs = Date.now();
      try {
        const reply = await askAndMend(request, options);
        const tokens = reply.usage ? `, ${reply.usage.input} tokens in, ${reply.usage.output} out` : "";
        log.write(
          "info",
          "model",
          `${profile.name}: ${request.side ? "side request" : "reply"} in ${Date.now() - startedMs} ms${tokens}`,
        );
        if (reply.stop === "unconfirmed") log.write("warning", "model", `${profile.name}: the reply may be cut off`);
        return reply;
      } catch (error) {
        options.signal.throwIfAborted();
        const failure = explain(error, profile, transport, secrets);
        log.write("error", "model", `${profile.name}: ${failure.message}`);
        throw failure;
      }
    },
  };
}
