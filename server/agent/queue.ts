import type { EntryOf, NewEntry } from "../sessions/entries.ts";
import type { Emit, Prompt } from "./protocol.ts";

/** A message's files, once they are in the session's folder: the images that the model sees, and the paths of the rest. */
export type Attached = Pick<EntryOf<"prompt">, "images" | "files">;

export interface Queued {
  prompt: Prompt;
  attached?: Attached;
}

export function promptEntry({ prompt: { text, from }, attached }: Queued, midTurn: boolean): NewEntry {
  return { type: "prompt", text, from, ...attached, midTurn };
}

/** The messages typed while a turn runs. Each one ends up in the log or back with the user. */
export class PromptQueue {
  readonly #emit: Emit;
  #messages: Queued[] = [];

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  get isEmpty(): boolean {
    return this.#messages.length === 0;
  }

  add(message: Queued): void {
    this.#set([...this.#messages, message]);
  }

  /** Hands over each message in turn, or only the `most` oldest. One that `deliver` throws on stays queued. */
  take(deliver: (message: Queued) => void, most?: number): void {
    for (const message of this.#messages.slice(0, most)) {
      deliver(message);
      this.#set(this.#messages.slice(1));
    }
  }

  returnNewest(): void {
    this.#returnFrom(-1);
  }

  returnAll(): void {
    this.#returnFrom(0);
  }

  #returnFrom(start: number): void {
    if (this.isEmpty) return;
    const prompts = this.#messages.slice(start).map(({ prompt }) => prompt);
    const files = prompts.flatMap((prompt) => prompt.files ?? []);
    const from = prompts.find((prompt) => prompt.from)?.from;
    this.#set(this.#messages.slice(0, start));
    this.#emit({
      type: "returned",
      text: prompts.map(({ text }) => text).join("\n\n"),
      from,
      ...(files.length && { files }),
    });
  }

  #set(messages: Queued[]): void {
    this.#messages = messages;
    this.#emit({ type: "queue", messages: messages.map(({ prompt }) => prompt) });
  }
}
