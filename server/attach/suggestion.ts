import { getGraphemeSegmenter } from "@earendil-works/pi-tui/dist/utils.js";
import { limits, MiB } from "../../shared/limits.ts";
import { inParts, type ViewerMessage } from "../../shared/protocol.ts";

/** What a suggester is writing. The text stays until the server says that the agent has it. */
export class Suggestion {
  text = "";
  #sent: { id: number; text: string } | undefined;
  /** From the clock, since others on the same link number theirs too. */
  #lastId = Date.now();
  readonly #undecided = new Set<number>();

  /** Gives the reason if it will not fit. */
  add(text: string): string | undefined {
    if (Buffer.byteLength(this.text) + Buffer.byteLength(text) > limits.promptBytes) {
      return `That would pass the limit of ${limits.promptBytes / MiB} MiB, so it was left out.`;
    }
    this.text += text.replace(/\r\n?/g, "\n");
    return undefined;
  }

  edit(key: string | undefined): void {
    if (key === "ctrl+u" || key === "ctrl+c") this.text = "";
    else if (key === "ctrl+w") this.text = this.text.slice(0, this.text.trimEnd().lastIndexOf(" ") + 1);
    else if (key === "backspace") {
      const last = getGraphemeSegmenter()
        .segment(this.text)
        .containing(this.text.length - 1);
      this.text = this.text.slice(0, last?.index);
    }
  }

  /** Nothing while the last one is still on its way. */
  submit(): ViewerMessage[] {
    if (this.#sent || !this.text.trim()) return [];
    const id = ++this.#lastId;
    this.#sent = { id, text: this.text };
    this.#undecided.add(id);
    return inParts(this.text).map(({ part, more }) => ({ type: "compose", id, text: part, more }));
  }

  /** Whether this outcome is news: of a suggestion made here, and not heard before. */
  decide(id: number): boolean {
    return this.#undecided.delete(id);
  }

  /** The answer has come, or the socket has gone and none will. */
  settle(taken: boolean): void {
    if (taken && this.#sent && this.text.startsWith(this.#sent.text))
      this.text = this.text.slice(this.#sent.text.length);
    this.#sent = undefined;
  }
}
