import type { Channel } from "../channel/client.ts";
import type { Progress } from "./progress.ts";
import type { Frame } from "./screen/frame.ts";
import { Screen } from "./screen/screen.ts";
import type { Tty } from "./terminal/tty.ts";
import type { Theme } from "./theme.ts";
import { words } from "./words.ts";

const TITLE_SPINNER = "◐◓◑◒";
// Slower than the spinner on screen: a tab's title that flickers draws the eye for nothing.
const TITLE_TICK_MS = 500;

/** Where the interface goes: the terminal and, when served, the side channel. */
export class Outlet {
  readonly #tty: Tty;
  readonly #channel: Channel | undefined;
  readonly #screen = new Screen();
  #reported = "";

  constructor(tty: Tty, channel: Channel | undefined) {
    this.#tty = tty;
    this.#channel = channel;
  }

  get size(): { width: number; height: number } {
    return this.#tty.size;
  }

  setTheme({ fg, bg, dark, palette: { background, foreground } }: Theme): void {
    this.#screen.setGround((text) => bg.background(fg.foreground(text)));
    this.#channel?.send({ type: "theme", dark, background, foreground });
  }

  forgetScreen(): void {
    this.#screen.forget();
  }

  draw(frame: Frame): void {
    this.#tty.write(this.#screen.draw(frame));
  }

  copy(text: string): void {
    if (this.#channel) this.#channel.send({ type: "copy", text });
    else this.#tty.copy(text);
  }

  /** Tells those who are not looking at the screen what is going on. */
  report({ session, activity, busy, unfinished }: Progress, asking: boolean, nowMs: number): void {
    if (!session) return;
    const resting = unfinished === "failed" ? "failed" : "idle";
    const state = busy ? (asking ? "needs_you" : "working") : resting;
    const marks = {
      needs_you: "? ",
      working: `${TITLE_SPINNER[Math.floor(nowMs / TITLE_TICK_MS) % TITLE_SPINNER.length]} `,
      failed: "✗ ",
      idle: activity.kind === "idle" && activity.last === "done" ? "✓ " : "",
    };
    const { id, saved, title, cwd } = session;
    this.#tty.setTitle(`${marks[state]}${title ? `${title} · ` : ""}${words.name}`);
    const status = { type: "status", sessionId: saved ? id : undefined, title, cwd, state } as const;
    const summary = JSON.stringify(status);
    if (summary !== this.#reported) this.#channel?.send(status);
    this.#reported = summary;
  }
}
