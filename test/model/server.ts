import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import type { Behaviour, Format, RequestView, Seal } from "./format.ts";
import { digest, Meter, prefixNames } from "./meter.ts";
import { findUnpaired } from "./pairing.ts";
import { Reply } from "./reply.ts";
import { responses } from "./responses.ts";
import type { Step } from "./steps.ts";
import { imagesIn } from "./tokens.ts";

const KEPT_REQUESTS = 4;
// JSON.stringify escapes a surrogate only when it stands alone.
const LONE_SURROGATE = /\\ud[89a-f](?<=[^\\](?:\\\\)*\\ud.)/;

export interface SeenRequest extends RequestView {
  /** The wire format's name. */
  api: string;
  /** With its query, if any. */
  path: string;
  headers: IncomingHttpHeaders;
  /** The body as it was sent, and parsed. */
  raw: string;
  body: Record<string, unknown>;
  toolNames: string[];
  /** The text of each user message, and of each tool result, oldest first. */
  userTexts: string[];
  toolResults: string[];
  /** The bytes of each image, oldest first. */
  readonly images: Buffer[];
  /** These two are set if the server counts tokens. */
  tokens?: { input: number; cached: number };
  /** Whether the tools, instructions and messages of the request before are its prefix, cache markers aside. */
  extendsLast?: boolean;
  /** On the clock of `performance.now()`. */
  arrivedAt: number;
  answeredAt?: number;
}

/** A list answers one request with each step. A single step answers every request. */
export type Script = readonly Step[] | Step;

export interface ScriptedModel extends AsyncDisposable {
  /** `http://127.0.0.1:PORT`, which is a base URL for Anthropic's format. For OpenAI's, add `/v1`. */
  url: string;
  requests: SeenRequest[];
  /** Why requests were refused: beyond the script, malformed, or answered by a step that threw. */
  refusals: string[];
  /** The requests that did not fit the window. They use no step of the script. */
  overflows: SeenRequest[];
  /** The headers of each request for the list of models. */
  listings: IncomingHttpHeaders[];
  /** Changes the given parts of how it behaves. */
  configure(behaviour: Behaviour): void;
  /** Replaces what is left of the script. */
  play(script: Script): void;
  /** Resolves with the nth request, counting from 1, once it has arrived. */
  waitForRequest(n?: number, timeoutMs?: number): Promise<SeenRequest>;
  close(): Promise<void>;
}

export async function startModel(script: Script = [], moreFormats: Format[] = []): Promise<ScriptedModel> {
  const formats = [chat, responses, anthropic, ...moreFormats] as Format<unknown>[];
  const requests: SeenRequest[] = [];
  const refusals: string[] = [];
  const overflows: SeenRequest[] = [];
  const listings: IncomingHttpHeaders[] = [];
  const behaviour: Behaviour = { strict: true };
  const meter = new Meter();
  const arrivals = new EventEmitter();
  let serial = 0;
  let nextStep: () => Step | undefined;

  function play(next: Script): void {
    let played = 0;
    nextStep = () => (typeof next === "function" ? next : next[played++]);
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse, format: Format<unknown>): Promise<void> {
    const raw = await text(incoming);
    const arrivedAt = performance.now();
    const body = JSON.parse(raw);
    const view = format.view(body);
    const request: SeenRequest = {
      ...view,
      api: format.name,
      path: incoming.url ?? "",
      headers: incoming.headers,
      raw,
      body,
      toolNames: view.tools.map(({ name }) => name),
      userTexts: view.messages.filter(({ role }) => role === "user").map(({ text }) => text),
      toolResults: view.messages.filter(({ role }) => role === "tool").map(({ text }) => text),
      get images() {
        return imagesIn(this.body);
      },
      arrivedAt,
    };
    requests.push(request);
    const old = behaviour.forgets && requests.at(-KEPT_REQUESTS - 1);
    if (old)
      Object.assign(old, { raw: "", body: {}, system: "", messages: [], tools: [], userTexts: [], toolResults: [] });
    // Whoever waits sees it once this function has yielded, with its counts.
    arrivals.emit("request");

    const unpaired = !view.continues && findUnpaired(view.messages);
    if (unpaired) throw new Error(unpaired);
    const {
      strict,
      countsTokens,
      windowTokens,
      trimsTo,
      tokenScale = 1,
      namesWindow = true,
      bindsThinking,
    } = behaviour;
    const { rules } = format;
    const { head = [], items = [] } = rules?.prompt(body) ?? {};
    const parts = [head, ...items];
    const counts = countsTokens || windowTokens || trimsTo;
    const names = counts || bindsThinking ? prefixNames(body.model, parts) : [];
    const seal: Seal = (text, position) =>
      digest(`${url} ${body.model} ${text} ${bindsThinking && position ? names[position] : ""}`).slice(0, 16);
    const inspection = { behaviour, headers: incoming.headers, seal };
    // github.com/anthropics/claude-code/issues/3277
    if (strict && rules && LONE_SURROGATE.test(raw)) throw new Error("The body is not valid JSON: lone surrogate.");
    if (strict) rules?.check(body, inspection);

    const reply = new Reply(response, format, request, serial + 1, inspection);
    if (counts) {
      const { input, cached, extendsLast, cache } = meter.read(parts, names, tokenScale);
      const isCached = !rules?.needsCacheMarker || raw.includes('"cache_control":');
      const read = Math.min(input, trimsTo ?? input);
      Object.assign(request, { extendsLast, tokens: { input: read, cached: isCached ? Math.min(cached, read) : 0 } });
      const output = (rules?.reservesOutput && view.maxOutputTokens) || 0;
      if (windowTokens && input + output > windowTokens) {
        overflows.push(request);
        return reply.overflow({ input, output, window: namesWindow ? windowTokens : undefined });
      }
      if (isCached) cache();
    }
    const step = nextStep();
    if (!step) throw new Error(`The script has no step for request ${requests.length}.`);
    serial++;
    await step(reply, request);
    reply.end();
    request.answeredAt = performance.now();
  }

  const server = createServer({ noDelay: true }, (incoming, response) => {
    const path = incoming.url?.split("?")[0] ?? "";
    const format = formats.find((format) => incoming.method === "POST" && format.path.test(path));
    // Never a 5xx, which a client would retry until its test timed out.
    const refuse = (status: number, reason: string): void => {
      refusals.push(reason);
      if (response.headersSent) return void response.destroy();
      response.writeHead(status, { "content-type": "application/json" });
      response.end(JSON.stringify((format ?? chat).error(status, `Scripted model: ${reason}`)));
    };
    if (behaviour.models && incoming.method === "GET" && path.endsWith("/v1/models")) {
      listings.push(incoming.headers);
      return void response.end(JSON.stringify({ data: behaviour.models }));
    }
    if (!format) return refuse(404, `Nothing is served at ${incoming.method} ${path}.`);
    answer(incoming, response, format).catch((error: Error) => refuse(400, error.message));
  });

  async function waitForRequest(n = 1, timeoutMs = 30_000): Promise<SeenRequest> {
    const signal = AbortSignal.timeout(timeoutMs);
    for (;;) {
      const request = requests[n - 1];
      if (request) return request;
      await once(arrivals, "request", { signal }).catch(() => {
        throw new Error(`Request ${n} never came: the model has seen ${requests.length}.`);
      });
    }
  }

  function close(): Promise<void> {
    return new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
  }

  play(script);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const configure = (changes: Behaviour): void => void Object.assign(behaviour, changes);
  return {
    url,
    requests,
    refusals,
    overflows,
    listings,
    configure,
    play,
    waitForRequest,
    close,
    [Symbol.asyncDispose]: close,
  };
}
