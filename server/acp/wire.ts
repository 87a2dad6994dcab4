import { ReadableStream, WritableStream } from "node:stream/web";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type AnyMessage, RequestError, type Stream } from "@agentclientprotocol/sdk";
import { MiB } from "../../shared/limits.ts";
import { parseJson } from "../base/json.ts";
import { readLines } from "../base/lines.ts";
import { letKeysIn } from "../base/paced.ts";
import { IcodeError } from "../base/problem.ts";
import { toRequestError } from "./errors.ts";

const MAX_MESSAGE_MIB = 50;
const MAX_UNREAD_MIB = 64;
const LAST_WORDS_MS = 2000;

/**
 * Messages over standard input and output. Unlike the SDK's own framing, it reads no faster than they are handled,
 * and it outlives a message that is too large.
 */
export class Wire {
  readonly stream: Stream;
  readonly #write = process.stdout.write.bind(process.stdout);

  constructor() {
    // Whatever else prints, such as a library, must not break into the protocol.
    process.stdout.write = process.stderr.write.bind(process.stderr);
    const writable = new WritableStream({ write: (message): void => this.#send(message) });
    this.stream = { readable: ReadableStream.from(this.#read()), writable } as Stream;
  }

  /** Resolves once the editor has taken all that was sent. */
  async taken(): Promise<void> {
    await nextTurn();
    await new Promise((resolve) => this.#write("", resolve));
  }

  async end(): Promise<void> {
    await Promise.race([this.taken(), sleep(LAST_WORDS_MS)]);
  }

  async *#read(): AsyncGenerator<AnyMessage> {
    for await (const { text, isTooLong } of readLines(process.stdin, MAX_MESSAGE_MIB * MiB)) {
      const message = isTooLong ? undefined : parseJson(text);
      // Reading a huge message has been work enough for one turn of the event loop.
      if (text.length > MiB) await letKeysIn();
      if (message !== undefined) yield message as AnyMessage;
      else if (!isTooLong) this.#refuse(null, RequestError.parseError(undefined, "send one JSON message a line"));
      else {
        const cause = `The message is over the limit of ${MAX_MESSAGE_MIB} MiB. Attach fewer or smaller files.`;
        const id = /^\{[^{[]*"id"\s*:\s*(\d+|"[^"\\]*")/.exec(text)?.[1];
        this.#refuse(parseJson(id ?? "") ?? null, toRequestError({ code: "too_large", message: cause }));
      }
    }
  }

  #refuse(id: unknown, error: RequestError): void {
    this.#send({ jsonrpc: "2.0", id, error: error.toErrorResponse() });
  }

  #send(message: unknown): void {
    if (process.stdout.writableLength > MAX_UNREAD_MIB * MiB) {
      const cause = `The editor has left ${MAX_UNREAD_MIB} MiB unread, so icode has stopped`;
      throw new IcodeError("editor_stalled", `${cause}. Restart it: its sessions are saved.`);
    }
    this.#write(`${JSON.stringify(message)}\n`);
  }
}
