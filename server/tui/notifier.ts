import type { Env } from "../base/home.ts";
import { printableLine } from "../base/printable.ts";
import { Lookout, type Occasion } from "../channel/lookout.ts";
import type { Up } from "../channel/messages.ts";
import type { Ui } from "./ui.ts";
import { notifications } from "./words/notifications.ts";
import { words } from "./words.ts";

const BELL = "\x07";
const MAX_TITLE_LENGTH = 120;

/** Terminals have three ways to raise a notification, and ignore those that they do not know. */
function sequenceFor(text: string, env: Env): string {
  const term = env.TERM ?? "";
  if (env.KITTY_WINDOW_ID || term.includes("kitty")) {
    return `\x1b]99;e=1;${Buffer.from(`${words.name}: ${text}`).toString("base64")}${BELL}`;
  }
  // Semicolons part the fields.
  const plain = text.replaceAll(";", ",");
  const has777 = env.VTE_VERSION || env.KONSOLE_VERSION || env.WT_SESSION || /^(foot|rxvt)/.test(term);
  return has777 ? `\x1b]777;notify;${words.name};${plain}${BELL}` : `\x1b]9;${words.name}: ${plain}${BELL}`;
}

/** tmux and screen hand a sequence on to the terminal only when it is wrapped. */
function passedThrough(sequence: string, env: Env): string {
  if (env.TMUX) return `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}\x1b\\`;
  return env.STY ? `\x1bP${sequence}\x1b\\` : sequence;
}

/** Calls the user of a plain terminal, by its desktop notifications and its bell. */
export class Notifier {
  readonly #ui: Ui;
  readonly #write: (bytes: string) => void;
  readonly #lookout: Lookout;
  /** A terminal that never says is taken to be out of sight: a bell too many does less harm than one too few. */
  #hasFocus = false;
  #title = "";
  #turnMs: number | undefined;

  constructor(ui: Ui, write: (bytes: string) => void) {
    [this.#ui, this.#write] = [ui, write];
    const isWatched = (): boolean => this.#hasFocus && ui.settings["notifications.suppress_when_focused"];
    this.#lookout = new Lookout(isWatched, (occasion) => this.#alert(occasion));
  }

  focus(hasFocus: boolean): void {
    this.#hasFocus = hasFocus;
    this.#lookout.review();
  }

  report(status: Extract<Up, { type: "status" }>): void {
    this.#title = status.title;
    // A turn can start and end between two frames.
    const { startedMs } = this.#ui.progress;
    if (startedMs !== undefined && startedMs !== this.#turnMs) this.#lookout.report({ state: "working" });
    this.#turnMs = startedMs;
    this.#lookout.report(status);
  }

  #alert(occasion: Occasion): void {
    const { settings, env, secrets } = this.#ui;
    if (!settings["notifications.enabled"] || !settings[`notifications.events.${occasion}`]) return;
    const title = printableLine(secrets.mask(this.#title).slice(0, MAX_TITLE_LENGTH).toWellFormed());
    const text = [notifications[occasion], title].filter(Boolean).join(" · ");
    if (settings["notifications.delivery.desktop"]) this.#write(passedThrough(sequenceFor(text, env), env));
    if (settings["notifications.delivery.sound"]) this.#write(BELL);
  }
}
