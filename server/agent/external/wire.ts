import { ReadableStream, WritableStream } from "node:stream/web";
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk";
import { MiB } from "../../../shared/limits.ts";
import { isRecord, parseJson } from "../../base/json.ts";
import { readLines } from "../../base/lines.ts";
import { IcodeError } from "../../base/problem.ts";
import type { Program } from "./program.ts";

const MAX_MESSAGE_MIB = 32;
const MAX_TOTAL_MIB = 256;
const MAX_REQUESTS = 10_000;
// Some programs print a banner or a stray line of log.
const MAX_STRAY_LINES = 100;

export interface Ears {
  /** Any message is a sign of life. */
  onMessage(): void;
  /** The parameters of a `session/update`. If it throws an `IcodeError`, the connection ends with that. */
  onUpdate(params: unknown): void;
}

/**
 * The messages to and from an agent's process. The SDK's own framing has no bound on what waits to be read, and it
 * prints when it meets a stray response or notification, so it is given neither.
 */
export function wireTo(program: Program, ears: Ears): Stream {
  const { stdin, stdout } = program.child;
  const awaited = new Set<unknown>();
  const flood = (what: string): IcodeError =>
    program.failure("external_flood", `was stopped, since it sent ${what}. Give it a smaller task.`);

  async function* sift(): AsyncGenerator<AnyMessage> {
    let [chars, requests, strays] = [0, 0, 0];
    for await (const { text, isTooLong } of readLines(stdout, MAX_MESSAGE_MIB * MiB)) {
      chars += text.length;
      if (isTooLong) throw flood(`a message of over ${MAX_MESSAGE_MIB} MiB`);
      if (chars > MAX_TOTAL_MIB * MiB) throw flood(`over ${MAX_TOTAL_MIB} MiB`);
      const message = parseJson(text);
      const isMessage = isRecord(message) && message.jsonrpc === "2.0";
      if (!isMessage || (typeof message.method !== "string" && !awaited.delete(message.id))) {
        program.remark(text);
        if (++strays <= MAX_STRAY_LINES) continue;
        const advice = "Check that acp.command and acp.args start it in its ACP mode.";
        throw program.failure("external_nonsense", `does not speak the Agent Client Protocol. ${advice}`);
      }
      ears.onMessage();
      if ("id" in message && ++requests > MAX_REQUESTS) throw flood(`over ${MAX_REQUESTS} requests`);
      if ("id" in message || message.method === "$/cancel_request") yield message as AnyMessage;
      else if (message.method === "session/update") ears.onUpdate(message.params);
    }
  }

  async function* read(): AsyncGenerator<AnyMessage> {
    try {
      yield* sift();
    } catch (error) {
      if (error instanceof IcodeError) throw error;
    }
    throw await program.departure();
  }

  const write = (message: AnyMessage): void => {
    if ("method" in message && "id" in message) awaited.add(message.id);
    stdin.write(`${JSON.stringify(message)}\n`);
  };
  return { readable: ReadableStream.from(read()), writable: new WritableStream({ write }) } as Stream;
}
