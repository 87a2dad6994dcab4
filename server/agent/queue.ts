import { toProblem } from "../base/problem.ts";
import type { EntryOf } from "../sessions/entries.ts";
import type { Addons } from "./addons.ts";
import type { Journal } from "./journal.ts";
import type { Emit, Prompt } from "./protocol.ts";

/** A message's files, once they are in the session's folder: the images that the model sees, and the paths of the rest. */
export type Attached = Pick<EntryOf<"prompt">, "images" | "files">;

export interface Queued {
  prompt: Prompt;
  attached?: Attached;
  /** What the addons have the model told along with it. Unset: they have yet to screen it. */
  reminders?: string[];
}

export function commitPrompt(journal: Journal, { prompt, attached, reminders = [] }: Queued, midTurn: boolean): void {
  journal.commit({ type: "prompt", text: prompt.text, from: prompt.from, ...attached, midTurn });
  for (const text of reminders) journal.commit({ type: "reminder", text });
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

  /** Sends back what the addons refuse. Between turns, it stops at the first message that may start one. */
  async screen(addons: Addons, midTurn: boolean, signal: AbortSignal): Promise<void> {
    for (;;) {
      const message = this.#messages.slice(0, midTurn ? undefined : 1).find(({ reminders }) => !reminders);
      if (!message) return;
      try {
        message.reminders = await addons.screen(message.prompt, midTurn, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (!this.#messages.includes(message)) continue;
        this.#set(this.#messages.filter((other) => other !== message));
        this.#emit({ type: "returned", ...message.prompt, problem: toProblem(error) });
      }
    }
  }

  /** Hands over each screened message in turn, or only the `most` oldest. One that `deliver` throws on stays queued. */
  take(deliver: (message: Queued) => void, most?: number): void {
    for (const message of this.#messages.slice(0, most)) {
      if (!message.reminders) return;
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
