import { inputMessages, mayType, type Role, type ViewerMessage } from "../../shared/protocol.ts";
import { showNotice } from "../notice.ts";
import { say } from "../words/say.ts";

/** A gap this long between keys suggests that the person has looked up. */
const PAUSE_MS = 700;
/** Sending more would be felt. */
const PARTS_AT_ONCE = 8;
const FOCUS_OR_MOUSE = /^\x1b\[([IO]|<[\d;]+[Mm])$/;
const MOUSE_PRESS = /^\x1b\[<[0-2];[\d;]+M$/;

/**
 * The one way in to the program. Input goes now, to the screen that the person is looking at, or is refused aloud.
 * It is never kept for later, when the same keys might answer a question that they have not seen.
 */
export class Input {
  readonly #send: (message: ViewerMessage) => void;
  /** Whether the screen on show is the server's present one. */
  live = false;
  running = true;
  role: Role = "owner";
  /** Changes a key on its way. For the key bar's Ctrl. */
  modify = (data: string): string => data;
  #typedAt = Number.NEGATIVE_INFINITY;
  /** The rest of a long paste, and what was typed after it. */
  readonly #unsent: ViewerMessage[] = [];
  #refusing = false;
  #everLive = false;

  constructor(send: (message: ViewerMessage) => void) {
    this.#send = send;
  }

  screenDrawn(): void {
    this.live = this.#everLive = true;
  }

  enter(data: string): void {
    if (!mayType(this.role)) {
      if (!FOCUS_OR_MOUSE.test(data)) showNotice(say("This link does not let you type in the terminal."));
      return;
    }
    if (FOCUS_OR_MOUSE.test(data)) {
      if (this.live && this.running) this.#queue([{ type: "input", data }]);
      else if (this.running && MOUSE_PRESS.test(data)) showNotice(say("Not connected: that click was not sent."));
      return;
    }
    const paused = performance.now() - this.#typedAt > PAUSE_MS;
    this.#typedAt = performance.now();
    if (!this.live) {
      this.#refusing = this.#everLive;
      showNotice(say("Not connected: what you type is not being sent."));
    } else if (!this.running) {
      if (data === "\r" && paused) this.#send({ type: "start" });
    } else if (this.#refusing && !paused) {
      // The rest of a sentence begun while offline was meant for the old screen.
      showNotice(say("Back online. Check the screen, then type again."));
    } else {
      this.#refusing = false;
      this.#queue(inputMessages(this.modify(data)));
    }
  }

  /** The rest of a paste that was on its way was meant for the last socket. */
  disconnected(): void {
    this.live = false;
    this.#unsent.length = 0;
  }

  #queue(messages: ViewerMessage[]): void {
    if (this.#unsent.push(...messages) > messages.length) return;
    // Reading a long paste has taken long enough already.
    if (messages.length > PARTS_AT_ONCE) setTimeout(() => this.#sendSome());
    else this.#sendSome();
  }

  #sendSome(): void {
    for (const message of this.#unsent.splice(0, PARTS_AT_ONCE)) this.#send(message);
    if (this.#unsent.length) setTimeout(() => this.#sendSome());
  }
}
