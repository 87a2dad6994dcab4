import { onBeat } from "../base/beat.ts";
import type { Channel } from "../channel/client.ts";
import { SCOPE_OSC, type Up } from "../channel/messages.ts";
import type { Manner } from "./dialogs/dialog.ts";
import type { Progress } from "./progress.ts";
import type { Frame } from "./screen/frame.ts";
import { BEATS_A_FRAME } from "./screen/pacer.ts";
import type { Lump } from "./screen/reveal.ts";
import { Screen } from "./screen/screen.ts";
import type { Veil } from "./screen/veil.ts";
import { CALM, markAt } from "./spinners.ts";
import type { Tty } from "./terminal/tty.ts";
import type { Role, Theme } from "./theme.ts";
import { builtIn } from "./themes/built-in.ts";
import { isHex, paletteOf } from "./themes.ts";
import type { Work } from "./ui.ts";
import { builtIn as builtInWords } from "./words/built-in.ts";
import { words } from "./words.ts";

/** Where the interface goes: the terminal and, when served, the side channel. */
export class Outlet {
  readonly #tty: Tty;
  readonly #channel: Channel | undefined;
  readonly #screen = new Screen();
  #beats = 0;
  #reported = "";
  #scopeKey: string | undefined;
  #scope: string | undefined;

  constructor(tty: Tty, channel: Channel | undefined) {
    this.#tty = tty;
    this.#channel = channel;
  }

  get isServed(): boolean {
    return this.#channel !== undefined;
  }

  get size(): { width: number; height: number } {
    return this.#tty.size;
  }

  setTheme({ fg, bg, dark, palette, paint }: Theme): void {
    this.#screen.setGround((text) => bg.background(fg.foreground(text)));
    // The terminal's own cursor may be the very colour of our background.
    this.#tty.setCursorColour(paint && isHex(palette.cursor) ? palette.cursor : undefined);
    // In the page, a terminal's own colours are these.
    const usual = paletteOf(builtIn[dark ? "icode" : "light"]);
    const hex = (role: Role): string => (isHex(palette[role]) ? palette : usual)[role];
    const colours = { background: hex("background"), foreground: hex("foreground") };
    this.#channel?.send({ type: "theme", dark, ...colours, primary: hex("primary"), cursor: hex("cursor") });
  }

  /** For sequences that draw nothing. */
  write(bytes: string): void {
    this.#tty.write(bytes);
  }

  forgetScreen(): void {
    this.#screen.forget();
  }

  /** From now on the server is told what each frame shows, and none shows a secret. */
  serveGuests(scopeKey: string, veil: Veil): void {
    this.#scopeKey = scopeKey;
    this.#screen.veil = veil;
  }

  /** `scope` is the session that the frame shows. Unset: it is private. */
  draw(frame: Frame, scope: string | undefined, lump?: Lump): void {
    const mark = (id: string): string => `\x1b]${SCOPE_OSC};${this.#scopeKey};${id}\x07`;
    const bytes = this.#screen.draw(frame, lump);
    const changes = this.#scopeKey !== undefined && scope !== this.#scope;
    if (changes) this.#scope = scope;
    this.#tty.write(changes ? mark("") + bytes + (scope ? mark(scope) : "") : bytes);
    if (!lump) return;
    this.#beats = 0;
    onBeat(this.#reveal);
  }

  revealAll(): void {
    if (this.#screen.isRevealing) this.#tty.write(this.#screen.revealMore(Infinity));
  }

  readonly #reveal = (): boolean => {
    if (++this.#beats % BEATS_A_FRAME === 0) this.#tty.write(this.#screen.revealMore());
    return this.#screen.isRevealing;
  };

  copy(text: string): void {
    if (this.#channel) this.#channel.send({ type: "copy", text });
    else this.#tty.copy(text);
  }

  /** Tells those who are not looking at the screen what is going on. */
  report(
    progress: Progress,
    question: Manner | undefined,
    nowMs: number,
    work?: Work,
  ): Extract<Up, { type: "status" }> | undefined {
    const { session, activity, busy, unfinished } = progress;
    if (!session) return undefined;
    const resting = unfinished === "failed" ? "failed" : "idle";
    const own = busy ? (question ? "needs_you" : "working") : resting;
    const other = own === "needs_you" && work?.state !== "needs_you" ? undefined : work;
    const state = other?.state ?? own;
    const last = other ? other.last : activity.kind === "idle" ? activity.last : undefined;
    const marks = {
      needs_you: `${(other ?? question)?.mark ?? "?"} `,
      working: `${markAt(CALM, nowMs)} `,
      failed: "✗ ",
      idle: last === "done" ? "✓ " : "",
    };
    const { id, saved, cwd } = session;
    const { title } = other ?? session;
    this.#tty.setTitle(`${marks[state]}${title ? `${builtInWords.title(title)} · ` : ""}${words.name}`);
    const asking = state !== "needs_you" ? undefined : question?.approval ? "approval" : "question";
    const ofOtherWork = other !== undefined;
    const status = {
      type: "status",
      sessionId: id,
      resumable: saved,
      ofOtherWork,
      last,
      title,
      cwd,
      state,
      asking,
    } as const;
    const summary = JSON.stringify(status);
    if (summary !== this.#reported) this.#channel?.send(status);
    this.#reported = summary;
    return status;
  }
}
