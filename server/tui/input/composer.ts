import { existsSync } from "node:fs";
import { limits, MiB } from "../../../shared/limits.ts";
import type { Prompt } from "../../agent/protocol.ts";
import type { Secrets } from "../../base/secrets.ts";
import { countLines } from "../screen/wrap.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import { within } from "../views/scroll.ts";
import { words } from "../words.ts";
import { Draft, IMAGE_NAME } from "./draft.ts";
import type { PromptHistory } from "./history.ts";

// A longer paste would fill the input and hide what is typed around it.
const MAX_SHOWN_PASTE = { chars: 1000, lines: 10 };

export interface Suggestion {
  text: string;
  /** How much before the caret `text` takes the place of. Unset: the whole draft. */
  replaces?: number;
  label: string;
  /** What follows the label, as in `[title]`. */
  usage?: string;
  summary: string;
  current?: boolean;
  private?: boolean;
  /** Choosing it fills it in, and sends nothing. */
  partial?: boolean;
}

type Suggest = (draft: Draft, settled: boolean) => Suggestion[];

/** A terminal passes on a file that is dropped on it as a paste of its path, quoted or escaped. */
function droppedImage(text: string): string | undefined {
  const path = text
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2")
    .replaceAll("\\ ", " ");
  return path.startsWith("/") && IMAGE_NAME.test(path) && existsSync(path) ? path : undefined;
}

/** What follows a leading `!`. Markdown's `![image]` is no command. */
export function shellCommandIn(text: string): string | undefined {
  return /^!(?!\[\S)/.test(text) ? text.slice(1).trim() : undefined;
}

/** The message being written: its draft, the walk through earlier prompts, and suggestions. */
export class Composer {
  draft: Draft = new Draft();
  readonly history: PromptHistory;
  readonly #secrets: Secrets;
  readonly #warn: (message: string) => void;
  readonly #suggest: Suggest;
  /** While Up and Down walk the history: the user's own draft, then the prompts. Edits to each are kept. */
  #walk: { steps: (Draft | string)[]; index: number } | undefined;
  #suggesting = false;
  /** Unset until Up or Down is pressed. */
  #selected: number | undefined;

  constructor(history: PromptHistory, secrets: Secrets, warn: (message: string) => void, suggest: Suggest) {
    this.#suggest = suggest;
    this.history = history;
    this.#secrets = secrets;
    this.#warn = warn;
  }

  get suggestions(): Suggestion[] {
    return this.#suggesting ? this.#suggest(this.draft, false) : [];
  }

  /** Whether the draft is a command for the shell. One that began as a guest's suggestion never is. */
  get isShellCommand(): boolean {
    return !this.draft.from && shellCommandIn(this.draft.outline) !== undefined;
  }

  /** Whether the draft has begun as a message, and not with the sign of a command, an agent or a model. */
  get isMessage(): boolean {
    return /^[^/!#$]/.test(this.draft.outline);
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

  /** Which of the suggestions is highlighted: at first, the one in use. */
  selectedAmong(suggestions: Suggestion[]): number {
    const index = this.#selected ?? suggestions.findIndex(({ current }) => current);
    return suggestions[index] ? index : 0;
  }

  /** Moves the highlight, no further than either end. */
  moveAmong(suggestions: Suggestion[], steps: number): void {
    this.#selected = within(this.selectedAmong(suggestions) + steps, suggestions.length);
  }

  /** Puts this in place of the draft, with its suggestions open. */
  offer(text: string): void {
    this.replace(text);
    this.#suggesting = true;
  }

  /** Puts this in place of the draft, which Ctrl+Z can bring back. */
  replace(text: string): void {
    this.draft.clear();
    this.draft.insert(text);
    [this.#suggesting, this.#selected] = [false, undefined];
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
    else if (stroke.type === "paste") this.paste(stroke.text, "folded");
    else if (stroke.name === "newline") this.draft.insert("\n");
    else {
      const chosen = this.#steerSuggestions(stroke.name);
      if (chosen) return stroke.name !== "enter" || chosen.partial === true;
      if (!this.draft.press(stroke.name)) return this.#walkHistory(stroke.name);
    }
    [this.#suggesting, this.#selected] = [this.draft.outline !== before, undefined];
    return true;
  }

  accept({ text, replaces, partial }: Suggestion): void {
    if (replaces === undefined) this.replace(text);
    else this.draft.complete(replaces, text);
    // A command goes on to its choices, and a folder to what is in it.
    [this.#suggesting, this.#selected] = [text.endsWith(partial ? "/" : " "), undefined];
  }

  /** Empties the input after its text has gone. A draft that was set aside for an earlier prompt comes back. */
  finish(sentPrompt?: string): void {
    if (sentPrompt) this.history.add(this.#secrets.mask(sentPrompt));
    const own = this.#walk?.steps[0];
    this.draft = own instanceof Draft && own !== this.draft ? own : new Draft();
    [this.#walk, this.#suggesting] = [undefined, false];
  }

  /** Puts back a message that was not sent, above whatever has been typed since. */
  takeBack(prompt: Prompt): void {
    if (!prompt.text) return;
    if (!this.draft.isEmpty) this.draft.prepend({ text: "\n" });
    this.draft.prepend(prompt);
  }

  /** `long` says what becomes of a long text. One that holds a secret is always folded. */
  paste(text: string, long: "folded" | "whole"): void {
    if (Buffer.byteLength(text) + Buffer.byteLength(this.draft.value) > limits.promptBytes) {
      this.#warn(words.input.pasteTooLarge(limits.promptBytes / MiB));
      return;
    }
    const isLong = text.length > MAX_SHOWN_PASTE.chars || countLines(text) > MAX_SHOWN_PASTE.lines;
    const image = isLong ? undefined : droppedImage(text);
    if (image) this.draft.attach(image);
    else this.draft.insert(text, (isLong && long === "folded") || this.#secrets.mask(text) !== text);
  }

  /** The highlighted suggestion, if the key was one for their list. */
  #steerSuggestions(key: string): Suggestion | undefined {
    if (!this.#suggesting || !/^(up|down|tab|enter|escape)$/.test(key)) return undefined;
    const suggestions = this.#suggest(this.draft, true);
    const { length } = suggestions;
    const selected = this.selectedAmong(suggestions);
    const chosen = suggestions[selected];
    if (!chosen) return undefined;
    if (key === "up" || key === "down") this.#selected = (selected + (key === "up" ? length - 1 : 1)) % length;
    else if (key === "tab" || key === "enter") this.accept(chosen);
    else this.#suggesting = false;
    return chosen;
  }

  #walkHistory(key: string): boolean {
    if (key !== "up" && key !== "down") return false;
    if (!this.#walk?.index && key === "up") this.#walk = { steps: [this.draft, ...this.history.list()], index: 0 };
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
