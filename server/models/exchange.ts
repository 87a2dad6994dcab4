import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isRecord, parseJson } from "../base/json.ts";
import { addressOf } from "./address.ts";
import { ReplyFault, ServiceFault } from "./failures/faults.ts";
import type { ReplyDraft } from "./reply-draft.ts";
import type { HttpResponse } from "./response.ts";
import type { Transport } from "./transport.ts";
import type { CallOptions, Reader, Wire } from "./wire.ts";

// 128,000 tokens, each in an event of its own, come to about half of this.
const MAX_REPLY_BYTES = 64 * 1024 * 1024;
// Some gateways leave the response open after a stream's last event.
const LINGER_MS = 250;
const LAST_EVENTS = new Set<string | undefined>(["message_stop", "response.completed", "response.incomplete"]);

export interface Exchange {
  wire: Wire;
  transport: Transport;
  draft: ReplyDraft;
  signal: AbortSignal;
  /** The finished JSON. */
  body: Buffer;
  headers: CallOptions["headers"];
}

/** Sends one request and reads its reply into the draft. */
export async function exchange({ wire, transport, draft, signal, body, headers }: Exchange): Promise<void> {
  const address = await addressOf(wire, headers);
  const response = await transport.send(address.path, address.headers, body, signal);
  await refuseFailure(response);
  const reader = wire.reader(draft);
  try {
    await readReply(response, reader, draft);
    reader.end();
  } finally {
    draft.tell();
  }
}

/** A whole response that is not a reply. Undefined if it is not JSON. */
export async function readJson(response: HttpResponse): Promise<unknown> {
  await refuseFailure(response);
  return parseJson(await textOf(response));
}

async function refuseFailure(response: HttpResponse): Promise<void> {
  if (response.statusCode < 300) return;
  const text = await textOf(response).catch(() => "");
  throw new ServiceFault(parseJson(text) ?? withoutMarkup(text), response);
}

async function readReply(response: HttpResponse, reader: Reader, draft: ReplyDraft): Promise<void> {
  let lingering: NodeJS.Timeout | undefined;
  const onEvent = ({ event, data }: EventSourceMessage): void => {
    const isDone = data.startsWith("[DONE]");
    if (isDone || LAST_EVENTS.has(event)) lingering ??= setTimeout(response.hangUp, LINGER_MS);
    if (isDone || event === "ping" || !data.trim()) return;
    const parsed = parseJson(data);
    if (event === "error" || isFailure(parsed)) throw new ServiceFault(parsed ?? data);
    if (!isRecord(parsed)) throw new ReplyFault("reply_interrupted", `Not a JSON object: ${data}`);
    reader.event(parsed);
  };
  const parser = createParser({ onEvent });
  let start = "";
  let isStream: boolean | undefined;
  const take = (text: string): void => {
    if (isStream) parser.feed(text);
    // Trimming takes a byte order mark too.
    else start += start ? text : text.trimStart();
    // Gateways mislabel both streams and whole replies, so the first characters decide.
    if (isStream === undefined && start.length >= "event:".length) {
      isStream = /^(data|event|id|retry)?:/.test(start);
      if (isStream) parser.feed(start);
    }
    draft.tell();
  };
  try {
    // To the very end: usage may follow the finish, and only a drained connection can be used again.
    await readText(response, take);
    // Without a blank line after it, a stream's last event would be dropped unseen.
    take("\n\n");
  } catch (error) {
    // A connection that drops after the reply has finished has cost nothing.
    if (!(draft.stop || lingering) || error instanceof ServiceFault) throw error;
  } finally {
    clearTimeout(lingering);
  }
  if (!isStream) readWhole(start, reader, draft);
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

function readText(response: HttpResponse, take: (text: string) => void): Promise<void> {
  const decoder = new StringDecoder();
  let bytes = 0;
  return response.read((chunk) => {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new ReplyFault("reply_too_large");
    take(decoder.write(chunk));
  });
}

async function textOf(response: HttpResponse): Promise<string> {
  const parts: string[] = [];
  await readText(response, (text) => parts.push(text));
  return parts.join("").trimStart();
}

/** The words of an error page. */
function withoutMarkup(text: string): string {
  return text.trimStart().startsWith("<") ? text.replace(/<(style|script)\b[^<]*|<[^<>]*>/gi, " ") : text;
}
