import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import type { Format, RequestView } from "./format.ts";
import { findUnpaired } from "./pairing.ts";
import { Reply } from "./reply.ts";
import { responses } from "./responses.ts";
import type { Step } from "./steps.ts";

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
      arrivedAt,
    };
    requests.push(request);
    arrivals.emit("request");

    const unpaired = findUnpaired(view.messages);
    if (unpaired) throw new Error(unpaired);
    const step = nextStep();
    if (!step) throw new Error(`The script has no step for request ${requests.length}.`);
    const reply = new Reply(response, format, request, ++serial);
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
  return { url, requests, refusals, play, waitForRequest, close, [Symbol.asyncDispose]: close };
}
