import { KiB } from "../../../shared/limits.ts";

export type Piece =
  /** Output for every screen. With `settled`, it ends between frames and outside any sequence or grapheme. */
  | { kind: "output"; text: string; settled: boolean }
  /** A question to the terminal. */
  | { kind: "query"; text: string };

// A control character or an escape sequence. A sequence that is cut off or broken matches without an ending.
const CONTROL =
  /\x1b(?:\[[ -?]*([@-~])?|[\]PX^_][^\x00-\x1f\x7f-\x9f]*(?:(\x07|\x1b\\)|\x1b$)?|[ -/]*([0-~])?)|[\x00-\x1a\x1c-\x1f]|([\x7f-\x9f])/g;
const QUERY = /^\x1b(?:\[.*(?:[cnt]|\$p)|\[>\d*q|\[\?u|P\$q[ -~]*\x1b\\|\]1[012];\?.*)$/;
// Of the string sequences only hyperlinks belong on a screen. The rest set the clipboard, the title or the palette.
// Of the character sets only ASCII and line drawing are let through, which a snapshot can restore.
const UNWANTED = /^\x1b(?:[PX^_]|\](?!8;)|[()][^0B]|[*+\-.no|}~])/;
const FRAME = /^\x1b\[\?2026([hl])$/;
const MAX_SEQUENCE_LENGTH = 16 * KiB;

/** Sorts a program's output, however it is split, into whole sequences for the screen and queries for the server. */
export class Scanner {
  #unfinished = "";
  #inFrame = false;

  scan(chunk: string): Piece[] {
    const source = this.#unfinished + chunk;
    this.#unfinished = "";
    const pieces: Piece[] = [];
    let text = "";
    let settledLength = 0;
    let position = 0;
    const endOutput = (): void => {
      if (settledLength > 0) pieces.push({ kind: "output", text: text.slice(0, settledLength), settled: true });
      if (settledLength < text.length) pieces.push({ kind: "output", text: text.slice(settledLength), settled: false });
      text = "";
      settledLength = 0;
    };
    for (const match of source.matchAll(CONTROL)) {
      const [sequence, csiEnd, stringEnd, escapeEnd, stray] = match;
      text += source.slice(position, match.index);
      position = match.index + sequence.length;
      if (sequence[0] === "\x1b" && !(csiEnd || stringEnd || escapeEnd)) {
        // An endless sequence is held as an empty one of a kind that is thrown away, so it costs no memory.
        const held =
          sequence.length > MAX_SEQUENCE_LENGTH ? `\x1b_${sequence.endsWith("\x1b") ? "\x1b" : ""}` : sequence;
        if (position === source.length) this.#unfinished = held;
      } else if (QUERY.test(sequence)) {
        // A query ends a grapheme on the server's screen. NUL does the same, and nothing else, on a viewer's.
        text += "\0";
        endOutput();
        pieces.push({ kind: "query", text: sequence });
      } else if (!stray && !UNWANTED.test(sequence)) {
        text += sequence;
        const frame = FRAME.exec(sequence);
        if (frame) this.#inFrame = frame[1] === "h";
        if (!this.#inFrame) settledLength = text.length;
      }
    }
    text += source.slice(position);
    endOutput();
    return pieces;
  }
}
