import { existsSync } from "node:fs";
import { limits, MiB } from "../../../shared/limits.ts";
import type { Prompt } from "../../agent/protocol.ts";
import type { Secrets } from "../../base/secrets.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import { words } from "../words.ts";
import { countLines, Draft, IMAGE_NAME } from "./draft.ts";
import type { PromptHistory } from "./history.ts";

// A longer paste would fill the input and hide what is typed around it.
const MAX_SHOWN_PASTE = { chars: 1000, lines: 10 };

export interface Suggestion {
  /** What the input becomes. */
  text: string;
  label: string;
  summary: string;
}

/** A terminal passes on a file that is dropped on it as a paste of its path, quoted or escaped. */
function droppedImage(text: string): string | undefined {
  const path = text
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2")
    .replaceAll("\\ ", " ");
  return path.startsWith("/") && IMAGE_NAME.test(path) && existsSync(path) ? path : undefined;
}

/** The message being written: its draft, the walk through earlier prompts, and suggestions. */
export class Composer {
  draft: Draft = new Draft();
  /** Which suggestion is highlighted. */
  selected = 0;
  readonly #history: PromptHistory;
  readonly #secrets: Secrets;
  readonly #warn: (message: string) => void;
  readonly #suggest: (text: string) => Suggestion[];
  /** While Up and Down walk the history: the user's own draft, then the prompts. Edits to each are kept. */
  #walk: { steps: (Draft | string)[]; index: number } | undefined;
  #suggesting = false;

  constructor(
    history: PromptHistory,
    secrets: Secrets,
    warn: (message: string) => void,
    suggest: (text: string) => Suggestion[],
  ) {
    this.#suggest = suggest;
    this.#history = history;
    this.#secrets = secrets;
    this.#warn = warn;
  }

  get suggestions(): Suggestion[] {
    return this.#suggesting ? this.#suggest(this.draft.outline) : [];
  }

  /** Whether the input holds an earlier prompt, which may be of any session. */
  get showsHistory(): boolean {
    return Boolean(this.#walk?.index);
  }

  /** What the user was writing, even while an earlier prompt shows in its place. */
  get ownDraft(): Draft {
    const own = this.#walk?.steps[0];
    return own instanceof Draft && this.showsHistory ? own : this.draft;
  }

  /** Puts this in place of the draft, with its suggestions open. */
  offer(text: string): void {
    this.draft.clear();
    this.draft.insert(text);
    [this.#suggesting, this.selected] = [true, 0];
  }

  /** For a message written elsewhere: files that were attached here, with no words yet, go with it. */
  withLoneAttachments(text: string): Prompt {
    if (!this.draft.onlyAttaches || text.startsWith("/")) return { text };
    const { prompt } = this.draft;
    this.finish();
    return { ...prompt, text: `${prompt.text}${text}` };
  }

  /** False if the keystroke means nothing here. Enter is the caller's to act on, once a suggestion is filled in. */
  handle(stroke: Keystroke): boolean {
    const before = this.draft.outline;
    if (stroke.type === "text") this.draft.insert(stroke.text);
    else if (stroke.type === "paste") this.#paste(stroke.text);
    else if (stroke.name === "newline") this.draft.insert("\n");
    else if (this.#steerSuggestions(stroke.name)) return stroke.name !== "enter";
    else if (!this.draft.press(stroke.name)) return this.#walkHistory(stroke.name);
    if (this.draft.outline !== before) [this.#suggesting, this.selected] = [true, 0];
    return true;
  }

  accept({ text }: Suggestion): void {
    this.draft.clear();
    this.draft.insert(text);
    this.#suggesting = false;
  }

  /** Empties the input after its text has gone. A draft that was set aside for an earlier prompt comes back. */
  finish(sentPrompt?: string): void {
    if (sentPrompt) this.#history.add(this.#secrets.mask(sentPrompt));
    const own = this.#walk?.steps[0];
    this.draft = own instanceof Draft && own !== this.draft ? own : new Draft();
    this.#walk = undefined;
  }

  /** Puts back a message that was not sent, above whatever has been typed since. */
  takeBack(prompt: Prompt): void {
    if (!prompt.text) return;
    if (!this.draft.isEmpty) this.draft.prepend({ text: "\n" });
    this.draft.prepend(prompt);
  }

  #paste(text: string): void {
    if (Buffer.byteLength(text) + Buffer.byteLength(this.draft.value) > limits.promptBytes) {
      this.#warn(words.input.pasteTooLarge(limits.promptBytes / MiB));
      return;
    }
    const long = text.length > MAX_SHOWN_PASTE.chars || countLines(text) > MAX_SHOWN_PASTE.lines;
    const image = long ? undefined : droppedImage(text);
    if (image) this.draft.attach(image);
    else this.draft.insert(text, long || this.#secrets.mask(text) !== text);
  }

  #steerSuggestions(key: string): boolean {
    const { suggestions } = this;
    const { length } = suggestions;
    const chosen = suggestions[this.selected];
    if (!chosen) return false;
    if (key === "up" || key === "down") this.selected = (this.selected + (key === "up" ? length - 1 : 1)) % length;
    else if (key === "tab" || key === "enter") this.accept(chosen);
    else if (key === "escape") this.#suggesting = false;
    else return false;
    return true;
  }

  #walkHistory(key: string): boolean {
    if (key !== "up" && key !== "down") return false;
    if (!this.#walk?.index && key === "up") this.#walk = { steps: [this.draft, ...this.#history.list()], index: 0 };
    const walk = this.#walk;
    const index = (walk?.index ?? 0) + (key === "up" ? 1 : -1);
    const step = walk?.steps[index];
    if (!walk || step === undefined) return true;
    this.draft = step instanceof Draft ? step : new Draft();
    if (typeof step === "string") this.draft.insert(step);
    walk.steps[index] = this.draft;
    walk.index = index;
    this.#suggesting = false;
    return true;
  }
}
