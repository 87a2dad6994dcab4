import type { Delta } from "./model.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/** Tells reasoning from text where a model starts its reply with `<think>`. A tag further on is just text. */
export class ThinkTags {
  #state: "start" | "thinking" | "closed" | "text" = "start";
  /** What may yet turn out to be a tag. */
  #held = "";
  readonly #emit: (kind: Delta["kind"], text: string) => void;

  constructor(emit: (kind: Delta["kind"], text: string) => void) {
    this.#emit = emit;
  }

  push(piece: string): void {
    let text = this.#held + piece;
    this.#held = "";
    if (this.#state === "start") {
      const start = text.trimStart();
      if (start.startsWith(OPEN)) {
        this.#state = "thinking";
        text = start.slice(OPEN.length);
      } else if (OPEN.startsWith(start)) this.#held = text;
      else this.#state = "text";
    }
    if (this.#state === "thinking") {
      const close = text.indexOf(CLOSE);
      if (close < 0) {
        const tail = text.slice(Math.max(0, text.lastIndexOf("<")));
        if (CLOSE.startsWith(tail)) this.#held = tail;
        this.#emit("reasoning", text.slice(0, text.length - this.#held.length));
      } else {
        this.#emit("reasoning", text.slice(0, close));
        this.#state = "closed";
        text = text.slice(close + CLOSE.length);
      }
    }
    if (this.#state === "closed") {
      text = text.trimStart();
      if (text) this.#state = "text";
    }
    if (this.#state === "text") this.#emit("text", text);
  }

  end(): void {
    this.#emit(this.#state === "thinking" ? "reasoning" : "text", this.#held);
  }
}
