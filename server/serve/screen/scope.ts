import { KiB } from "../../../shared/limits.ts";
import { SCOPE_OSC } from "../../channel/messages.ts";

const ALTERNATE_SCREEN = /^\x1b\[\?(?:[\d;]*;)?0*(?:47|1047|1049)(?:;[\d;]*)?([hl])$/;
const FRAME_START = "\x1b[?2026h";
const LINK = "\x1b]8;";
const RESET = "\x1bc";
// The bell, and sequences that put nothing on the screen and leave the pen alone.
const DRAWS_NOTHING = /^(?:\x07|\x1b\[[?<>].*|\x1b\[\d* q|\x1bc)$/;
const STRAY_KEPT_LENGTH = 16 * KiB;

/**
 * Follows which session a TUI says it shows (see `SCOPE_OSC`). The TUI draws only on the alternate screen and only in
 * frames, so whatever else it prints, such as a farewell or a stack trace, is no part of any session.
 */
export class Scope {
  /** Empty while the screen is private. */
  session = "";
  /** What was printed outside frames since the last one. */
  stray = "";
  readonly #mark: string;
  #alternate = false;
  /** The TUI draws only what changes, so anything else put on its screen now would stay there. */
  #drawn = false;
  /** The next frame's cells would take its address. */
  #linkLeftOpen = false;

  constructor(key: string) {
    this.#mark = `\x1b]${SCOPE_OSC};${key};`;
  }

  /** Takes each whole sequence, and says whether the scope changes just before it. */
  follow(sequence: string): boolean {
    const before = this.session;
    if (sequence.startsWith(this.#mark)) this.session = sequence.slice(this.#mark.length).replace(/\x07|\x1b\\/, "");
    const switched = sequence === RESET ? "l" : ALTERNATE_SCREEN.exec(sequence)?.[1];
    if (switched) this.#alternate = switched === "h";
    if (!this.#alternate) this.session = "";
    if (sequence === FRAME_START) this.stray = "";
    this.#drawn = this.#alternate && (this.#drawn || sequence === FRAME_START || this.session !== "");
    return this.session !== before;
  }

  /** Takes each piece of text or sequence outside a frame, and gives what is to be drawn for it. */
  filter(text: string): string {
    if (text === FRAME_START && this.#linkLeftOpen) {
      this.#linkLeftOpen = false;
      return `${LINK};\x07${text}`;
    }
    if (DRAWS_NOTHING.test(text)) return text;
    if (this.stray.length < STRAY_KEPT_LENGTH) this.stray += text;
    if (this.#drawn) return "";
    this.#linkLeftOpen ||= text.startsWith(LINK);
    return text;
  }
}
