import { KiB } from "../../../shared/limits.ts";

const MAX_PRINTED_LENGTH = 64 * KiB;
const MAX_EMITS = 10_000;
const MAX_EMITS_A_SECOND = 200;
const MAX_EMIT_LENGTH = 2000;

/** What one attempt prints and emits, kept within bounds. Losing some of it is no reason to fail the work. */
export class Chatter {
  readonly #send: (type: "progress" | "printed", text: string) => void;
  #printed = 0;
  #emits = 0;
  #second = { startedMs: 0, emits: 0 };
  #hasDropped = false;

  constructor(send: (type: "progress" | "printed", text: string) => void) {
    this.#send = send;
  }

  print(text: string): void {
    const room = MAX_PRINTED_LENGTH - this.#printed;
    if (room < 0) return;
    this.#printed += text.length;
    // A line is kept whole or not at all, since a secret that was cut in two could not be masked.
    const kept = text.length > room ? text.slice(0, text.lastIndexOf("\n", room) + 1) : text;
    this.#send("printed", kept === text ? text : `${kept}\n[The rest was dropped: 64 KiB are kept.]\n`);
  }

  emit(text: string): void {
    if (Date.now() - this.#second.startedMs >= 1000) this.#second = { startedMs: Date.now(), emits: 0 };
    if (++this.#second.emits <= MAX_EMITS_A_SECOND && ++this.#emits <= MAX_EMITS) {
      const kept = text.slice(0, text.lastIndexOf(" ", MAX_EMIT_LENGTH) + 1);
      this.#send("progress", text.length > MAX_EMIT_LENGTH ? `${kept}…` : text);
    } else if (!this.#hasDropped) {
      this.#hasDropped = true;
      this.#send(
        "progress",
        `[Some progress was dropped: the limits are ${MAX_EMITS_A_SECOND} a second and 10,000 in all.]`,
      );
    }
  }
}
