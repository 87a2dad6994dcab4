import type { Message, Reply } from "./conversation.ts";
import { wellFormedJson } from "./json.ts";

/** A response that the service has kept, together with all that led to it. */
export interface Stored {
  id: string;
  /** As the service made them, before any was mended. */
  callIds: string[];
}

interface Link extends Stored {
  reply: Reply;
  /** The conversation that it answered, encoded, and how many messages that had. */
  pieces: Buffer[];
  length: number;
}

const idsOf = ({ calls }: Reply): string => calls.map(({ id }) => id).join();

/**
 * Lets a Responses request name the stored response before it, and send only what is new. The log stays the truth: after
 * a resume, a rollback or anything else that makes the service's copy differ, the whole conversation is sent.
 */
export class Continuation {
  /** By the first message of each conversation. */
  readonly #links = new WeakMap<Message, Link>();

  remember(messages: readonly Message[], pieces: Buffer[], reply: Reply, stored: Stored): void {
    const [first] = messages;
    // Only such a reply is in the history just as the service has it.
    const isWhole = reply.stop === "done" && (reply.text.trim() !== "" || reply.calls.length > 0);
    if (first && isWhole) this.#links.set(first, { ...stored, reply, pieces, length: messages.length });
  }

  /** Says whether there was anything to forget. */
  forget([first]: readonly Message[]): boolean {
    return first !== undefined && this.#links.delete(first);
  }

  shorten(messages: readonly Message[], pieces: Buffer[]): { previousId: string; pieces: Buffer[] } | undefined {
    const link = messages[0] && this.#links.get(messages[0]);
    if (!link?.pieces.every((piece, at) => piece === pieces[at] || pieces[at]?.equals(piece))) return undefined;
    const next = messages[link.length];
    const [answered, ...later] = pieces.slice(link.pieces.length);
    const isSame = next?.role === "assistant" && next.reply.text === link.reply.text;
    if (!answered || !isSame || idsOf(next.reply) !== idsOf(link.reply)) return undefined;

    // A reply is encoded together with its results, and the service lacks only those.
    const items: { type?: string; call_id?: string }[] = JSON.parse(`[${answered.subarray(",".length)}]`);
    const results = items.filter(({ type }) => type === "function_call_output");
    if (wellFormedJson(results.map(({ call_id }) => call_id)) !== wellFormedJson(link.callIds)) return undefined;
    return {
      previousId: link.id,
      pieces: [...results.map((item) => Buffer.from(`,${wellFormedJson(item)}`)), ...later],
    };
  }
}
