import type { AgentEvent } from "../../agent/protocol.ts";
import type { Ui } from "../ui.ts";

export interface Message {
  speaker: "user" | "agent";
  text: string;
}

/** Reads the conversation's messages back from its log, which holds the turns that the screen has let go of too. */
export class Messages {
  readonly #ui: Ui;
  #tip: number | null = null;
  #readers: { tip: number; take(message: Message): boolean; done(): void }[] = [];

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  /** Offers `take` each message, the newest first, for as long as it returns true. Then calls `done`. */
  read(take: (message: Message) => boolean, done: () => void, tip: number | null = this.#tip): void {
    // Reading a huge message and copying it are too much for one stretch.
    if (tip === null) setImmediate(done);
    else {
      this.#readers.push({ tip, take, done });
      this.#ui.send({ type: "load_earlier", tip });
    }
  }

  react(event: AgentEvent): void {
    if (event.type === "opened") [this.#tip, this.#readers] = [event.entries.at(-1)?.id ?? null, []];
    else if (event.type === "entry" && /^(prompt|reply)$/.test(event.entry.type)) this.#tip = event.entry.id;
    else if (event.type === "earlier") {
      const index = this.#readers.findIndex(({ tip }) => tip === event.tip);
      const [reader] = index < 0 ? [] : this.#readers.splice(index, 1);
      if (!reader) return;
      const wantsMore = event.entries.toReversed().every((entry) => {
        const text = entry.type === "prompt" ? entry.text : entry.type === "reply" ? entry.reply.text : "";
        return !text.trim() || reader.take({ speaker: entry.type === "prompt" ? "user" : "agent", text });
      });
      this.read(reader.take, reader.done, wantsMore ? (event.entries[0]?.parent ?? null) : null);
    }
  }
}
