import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isRecord, parseJson } from "../base/json.ts";
import { ReplyFault, ServiceFault } from "./failures/faults.ts";
import type { ReplyDraft } from "./reply-draft.ts";
import type { HttpResponse, Transport } from "./transport.ts";
import type { CallOptions, Reader, Send, Wire } from "./wire.ts";

// 128,000 tokens, each in an event of its own, come to about half of this.
const MAX_REPLY_BYTES = 64 * 1024 * 1024;
// Some gateways leave the response open after a stream's last event.
const LINGER_MS = 250;
const LAST_EVENTS = new Set<string | undefined>(["message_stop", "response.completed", "response.incomplete"]);
// A byte order mark and blank space, as bytes.
const LEAD_IN = /^(\xef\xbb\xbf)?[ \t\r\n]*/;

export interface Exchange extends Omit<CallOptions, "fetchOptions"> {
  wire: Wire;
  transport: Transport;
  draft: ReplyDraft;
  signal: AbortSignal;
}

/** Sends one request and reads its reply into the draft. */
export async function exchange({ wire, transport, draft, signal, body, headers }: Exchange): Promise<void> {
  let posted: Promise<HttpResponse> | undefined;
  // The SDK addresses the request. It would drop the cause of a failure, so the outcome is awaited here instead.
  const send: Send = async (url, sdkHeaders) => {
    posted = transport.send(new URL(url).pathname, Object.fromEntries(sdkHeaders), body, signal);
    await posted.catch(() => {});
    return asResponse();
  };
  await wire.create({ body, headers, fetchOptions: { redirect: "manual", send } });
  const response = await posted;
  if (!response) throw new ReplyFault("empty_reply");

  const reader = wire.reader(draft);
  const chunks = await chunksOf(response);
  // Gateways mislabel both streams and whole replies, so the first bytes decide.
  let start = "";
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    start = (start + next.value.toString("latin1")).replace(LEAD_IN, "");
    if (start.length >= "event:".length) break;
  }
  const all = (async function* (): AsyncGenerator<Buffer> {
    yield Buffer.from(start, "latin1");
    yield* chunks;
    // Without a blank line after it, a stream's last event would be dropped unseen.
    yield Buffer.from("\n\n");
  })();
  const isStream = /^(data|event|id|retry)?:/.test(start);
  try {
    if (isStream) await readStream(all, reader, draft, () => response.body.destroy());
    else readWhole(await textOf(all), reader, draft);
    reader.end();
  } finally {
    draft.tell();
  }
}

/** A whole response that is not a reply. Undefined if it is not JSON. */
export async function readJson(response: HttpResponse): Promise<unknown> {
  return parseJson(await textOf(await chunksOf(response)));
}

/** Throws unless the status is a success. */
async function chunksOf(response: HttpResponse): Promise<AsyncGenerator<Buffer>> {
  const chunks = limited(response.body);
  if (response.statusCode < 300) return chunks;
  const text = await textOf(chunks).catch(() => "");
  throw new ServiceFault(parseJson(text) ?? withoutMarkup(text), response);
}

async function readStream(
  chunks: AsyncIterable<Buffer>,
  reader: Reader,
  draft: ReplyDraft,
  hangUp: () => void,
): Promise<void> {
  let lingering: NodeJS.Timeout | undefined;
  const onEvent = ({ event, data }: EventSourceMessage): void => {
    const isDone = data.startsWith("[DONE]");
    if (isDone || LAST_EVENTS.has(event)) lingering ??= setTimeout(hangUp, LINGER_MS);
    if (isDone || event === "ping" || !data.trim()) return;
    const parsed = parseJson(data);
    if (event === "error" || isFailure(parsed)) throw new ServiceFault(parsed ?? data);
    if (!isRecord(parsed)) throw new ReplyFault("reply_interrupted", `Not a JSON object: ${data}`);
    reader.event(parsed);
  };
  const parser = createParser({ onEvent });
  const decoder = new StringDecoder();
  try {
    // To the very end: usage may follow the finish, and only a drained connection can be used again.
    for await (const chunk of chunks) {
      parser.feed(decoder.write(chunk));
      draft.tell();
    }
  } catch (error) {
    // A connection that drops after the reply has finished has cost nothing.
    if (!(draft.stop || lingering) || error instanceof ServiceFault) throw error;
  } finally {
    clearTimeout(lingering);
  }
}

function readWhole(text: string, reader: Reader, draft: ReplyDraft): void {
  if (!text.trim()) return;
  const parsed = parseJson(text);
  if (isFailure(Array.isArray(parsed) ? parsed[0] : parsed)) throw new ServiceFault(parsed);
  if (isRecord(parsed)) reader.whole(parsed);
  if (!draft.stop) throw new ReplyFault("bad_reply", withoutMarkup(text));
}

function isFailure(body: unknown): boolean {
  return isRecord(body) && (Boolean(body.error) || body.type === "error" || body.object === "error");
}

/** As much of a `Response` as the SDKs use. Node's own would load a second copy of undici. */
function asResponse(): Response {
  return { ok: true, status: 200, headers: new Headers() } as unknown as Response;
}

async function* limited(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new ReplyFault("reply_too_large");
    yield chunk;
  }
}

async function textOf(chunks: AsyncIterable<Buffer>): Promise<string> {
  const parts: Buffer[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return new TextDecoder().decode(Buffer.concat(parts));
}

/** The words of an error page. */
function withoutMarkup(text: string): string {
  return text.trimStart().startsWith("<") ? text.replace(/<(style|script)\b[^<]*|<[^<>]*>/gi, " ") : text;
}
