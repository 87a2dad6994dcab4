import type { ServerResponse } from "node:http";
import type { Block, BlockStart, Encoder, Format, Inspection, Overflow, Send, Stop, Usage } from "./format.ts";
import { countText } from "./tokens.ts";

export type Headers = Record<string, string>;

export interface Ending {
  /** Default: `calls` if there were any, else `done`. */
  stop?: Stop;
  /** Default: 100 tokens in, 20 out, none cached, unless the server counts tokens. */
  usage?: Partial<Usage>;
}

export const eventStream: Headers = { "content-type": "text/event-stream", "cache-control": "no-cache" };

/** One server-sent event, as text. */
function sse(data: object | string, event?: string): string {
  return `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
}

interface Answered {
  body: unknown;
  stream: boolean;
  tokens?: Omit<Usage, "output">;
}

/** Writes one answer in the request's own format. Nothing is sent until the first call; it ends with its step. */
export class Reply {
  /** For writing bytes by hand. */
  readonly response: ServerResponse;
  /** Resolves when the answer has ended or the client has hung up. Await it to hold a stream open. */
  readonly closed: Promise<void>;
  readonly #format: Format<unknown>;
  readonly #request: Answered;
  readonly #inspection: Inspection;
  readonly #serial: number;
  #encoder: Encoder | undefined;
  #open: { kind: BlockStart["kind"]; block: Block; whole: string } | undefined;
  #calls = 0;
  #outputTokens = 0;

  constructor(
    response: ServerResponse,
    format: Format<unknown>,
    request: Answered,
    serial: number,
    inspection: Inspection,
  ) {
    this.response = response;
    this.closed = new Promise((resolve) => response.once("close", resolve));
    this.#format = format;
    this.#request = request;
    this.#serial = serial;
    this.#inspection = inspection;
  }

  /** Whether there is no point in sending more. */
  get over(): boolean {
    return this.response.writableEnded || this.response.destroyed || this.response.socket?.writableEnded === true;
  }

  text(delta: string): void {
    this.#append({ kind: "text" }, delta);
  }

  reasoning(delta: string): void {
    this.#append({ kind: "reasoning" }, delta);
  }

  /** Arguments given as a string are sent as they are, so they may be malformed. */
  call(name: string, args: object | string = {}, id = `call_${this.#serial}_${this.#calls}`): void {
    this.#calls++;
    this.#closeBlock();
    const json = typeof args === "string" ? args : JSON.stringify(args);
    // In two parts, because real services never send arguments whole.
    const half = Math.floor(json.length / 2);
    for (const part of [json.slice(0, half), json.slice(half)]) this.#append({ kind: "call", id, name }, part);
  }

  end({ stop = this.#calls > 0 ? "calls" : "done", usage }: Ending = {}): void {
    if (this.over) return;
    if (this.response.headersSent && !this.#encoder) return void this.response.end();
    this.#closeBlock();
    const { tokens } = this.#request;
    const output = Math.ceil(this.#outputTokens * (this.#inspection.behaviour.tokenScale ?? 1));
    const counted = tokens ? { ...tokens, output } : { input: 100, output: 20, cached: 0 };
    const whole = this.#begin().finish(stop, { ...counted, ...usage });
    if (this.#request.stream) this.response.end();
    else this.#json(200, whole);
  }

  /** A string becomes the message of an error in the format's own shape. An object is the whole body. */
  fail(status: number, body: string | object = `Scripted failure ${status}`, headers: Headers = {}): void {
    this.#json(status, typeof body === "string" ? this.#format.error(status, body) : body, headers);
  }

  /** Ends a stream, begun or not, with an error event. */
  failMidStream(message: string, code?: string): void {
    this.#begin().fail?.(message, code);
    this.response.end();
  }

  /** Says in the format's own way that the prompt does not fit. */
  overflow(sizes: Overflow): void {
    const { message = "", code, midStream } = this.#format.rules?.overflow(sizes) ?? {};
    if (midStream && this.#request.stream) this.failMidStream(message, code);
    else this.fail(400, code ? { error: { message, type: "invalid_request_error", code } } : message);
  }

  /** Drops the connection once what was written so far has left. */
  cut(): void {
    this.response.socket?.end();
  }

  #json(status: number, body: unknown, headers: Headers = {}): void {
    this.response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  }

  #begin(): Encoder {
    const send: Send = (data, event) => {
      if (!this.#request.stream || this.over) return;
      if (!this.response.headersSent) this.response.writeHead(200, eventStream);
      this.response.write(sse(data, event));
    };
    const { seal, behaviour } = this.#inspection;
    this.#encoder ??= this.#format.encode(send, this.#request.body, this.#serial, seal, behaviour);
    return this.#encoder;
  }

  #append(start: BlockStart, delta: string): void {
    if (this.#open?.kind !== start.kind) this.#closeBlock();
    this.#open ??= { kind: start.kind, block: this.#begin().open(start), whole: "" };
    this.#open.whole += delta;
    this.#open.block.append(delta);
  }

  #closeBlock(): void {
    if (this.#request.tokens) this.#outputTokens += countText(this.#open?.whole ?? "");
    this.#open?.block.close(this.#open.whole);
    this.#open = undefined;
  }
}
