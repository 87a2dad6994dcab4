import { KiB, limits, MiB } from "../../../shared/limits.ts";
import type { Scope } from "./scope.ts";

export type Piece =
  /** Output for every screen. With `settled`, it ends between frames and outside any sequence or grapheme. */
  | { kind: "output"; text: string; settled: boolean }
  /** A question to the terminal. */
  | { kind: "query"; text: string }
  /** Text for the clipboard, unless there was too much. */
  | { kind: "copy"; text: string | undefined }
  | { kind: "scope"; session: string };

// A control character or an escape sequence. A sequence that is cut off or broken matches without an ending.
const CONTROL =
  /\x1b(?:\[[ -?]*([@-~])?|[\]PX^_][^\x00-\x1f\x7f-\x9f]*(?:(\x07|\x1b\\)|\x1b$)?|[ -/]*([0-~])?)|[\x00-\x1a\x1c-\x1f]|([\x7f-\x9f])/g;
const QUERY = /^\x1b(?:\[.*(?:[cnt]|\$p)|\[>\d*q|\[\?u|P\$q[ -~]*\x1b\\|\]1[012];\?.*)$/;
// Of the string sequences only hyperlinks belong on a screen. The rest set the clipboard, the title or the palette.
// Of the character sets only ASCII and line drawing are let through, which a snapshot can restore.
const UNWANTED = /^\x1b(?:[PX^_]|\](?!8;)|[()][^0B]|[*+\-.no|}~])/;
const FRAME = /^\x1b\[\?2026([hl])$/;
// xterm loops, or allocates, by the count in these. No grid has a use for more than `limits.maxColumns`.
const HUGE_COUNT = /^\x1b\[0*[1-9]\d{3,}[\d;:]*([bILMSTZ])$/;
const COPY = /^\x1b\]52;[a-z\d]*;/;
const UNENDED_STRING = /^\x1b[\]PX^_]/;
const ANY_CONTROL = /[\x00-\x1f\x7f-\x9f]/;
const MAX_SEQUENCE_LENGTH = 16 * KiB;
const MAX_COPY_LENGTH = 1 * MiB;

/** Sorts a program's output, however it is split, into whole sequences for the screen and news for the server. */
export class Scanner {
  readonly #scope: Scope | undefined;
  #unfinished = "";
  /** More text may be added to what is unfinished, without reading all of it again, until it is this long. */
  #roomUntil = 0;
  #inFrame = false;

  constructor(scope?: Scope) {
    this.#scope = scope;
  }

  scan(chunk: string): Piece[] {
    if (this.#roomUntil > 0 && !ANY_CONTROL.test(chunk)) {
      // An endless sequence costs no more memory than one that is just too long.
      if (this.#unfinished.length <= this.#roomUntil) this.#unfinished += chunk;
      return [];
    }
    const source = this.#unfinished + chunk;
    this.#hold("");
    const pieces: Piece[] = [];
    let text = "";
    let settledLength = 0;
    let position = 0;
    const endOutput = (...news: Piece[]): void => {
      if (settledLength > 0) pieces.push({ kind: "output", text: text.slice(0, settledLength), settled: true });
      if (settledLength < text.length) pieces.push({ kind: "output", text: text.slice(settledLength), settled: false });
      pieces.push(...news);
      text = "";
      settledLength = 0;
    };
    for (const match of source.matchAll(CONTROL)) {
      const [sequence, csiEnd, stringEnd, escapeEnd, stray] = match;
      text += this.#admitted(source.slice(position, match.index));
      position = match.index + sequence.length;
      if (sequence[0] === "\x1b" && !(csiEnd || stringEnd || escapeEnd)) {
        if (position === source.length) this.#hold(sequence);
        continue;
      }
      if (stringEnd && COPY.test(sequence)) endOutput(...readCopy(sequence));
      if (sequence.length > MAX_SEQUENCE_LENGTH) continue;
      if (this.#scope?.follow(sequence)) endOutput({ kind: "scope", session: this.#scope.session });
      if (QUERY.test(sequence)) {
        // A query ends a grapheme on the server's screen. NUL does the same, and nothing else, on a viewer's.
        text += "\0";
        endOutput({ kind: "query", text: sequence });
      } else if (!stray && !UNWANTED.test(sequence)) {
        text += this.#admitted(sequence.replace(HUGE_COUNT, `\x1b[${limits.maxColumns}$1`));
        const frame = FRAME.exec(sequence);
        if (frame) this.#inFrame = frame[1] === "h";
        if (!this.#inFrame) settledLength = text.length;
      }
    }
    text += this.#admitted(source.slice(position));
    endOutput();
    return pieces;
  }

  #admitted(text: string): string {
    return this.#inFrame || !this.#scope ? text : this.#scope.filter(text);
  }

  #hold(sequence: string): void {
    const maxLength = COPY.test(sequence) ? MAX_COPY_LENGTH : MAX_SEQUENCE_LENGTH;
    const ending = sequence.length > 1 && sequence.endsWith("\x1b") ? "\x1b" : "";
    this.#unfinished = sequence.slice(0, Math.min(sequence.length - ending.length, maxLength + 1)) + ending;
    this.#roomUntil =
      UNENDED_STRING.test(sequence) && sequence.length > "\x1b]52;cpqs;".length && !ending ? maxLength : 0;
  }
}

/** A request to read the clipboard, or to empty it, is dropped. */
function readCopy(sequence: string): Piece[] {
  if (sequence.length > MAX_COPY_LENGTH) return [{ kind: "copy", text: undefined }];
  const text = Buffer.from(sequence.replace(COPY, ""), "base64").toString();
  return text ? [{ kind: "copy", text }] : [];
}
