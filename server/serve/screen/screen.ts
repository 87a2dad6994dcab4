import { KiB } from "../../../shared/limits.ts";
import type { Colours, Size } from "../../../shared/protocol.ts";
import { type Piece, Scanner } from "./scanner.ts";
import { Scope } from "./scope.ts";
import { snapshot } from "./snapshot.ts";
import { parseNow, type Xterm } from "./xterm.ts";

// More than this without a frame's end is applied anyway, so that memory stays bounded.
const MAX_UNSETTLED_LENGTH = 256 * KiB;
const COLOUR_QUERY = /^\x1b\](1[012]);\?.*?(\x07|\x1b\\)$/;

export interface ScreenHost {
  /** Takes output for the viewers, before the server's own screen has spent time on it. */
  forward(text: string): void;
  /** Takes the answer to a query, for the program. */
  answer(text: string): void;
  colours(): Colours;
  /** From here on the screen shows this session, or with "" is private. */
  scope(session: string): void;
  /** The program asks to set the clipboard. Without text, it asked for too much. */
  copy(text: string | undefined): void;
}

/**
 * The server's copy of what a program has drawn. It is applied up to the last frame boundary, and the output since is
 * kept as it came, so a snapshot can be taken at any moment without waiting for the program.
 */
export class Screen {
  readonly #xterm: Xterm;
  readonly #host: ScreenHost;
  readonly #scope: Scope | undefined;
  readonly #scanner: Scanner;
  #unsettled = "";

  /** A TUI has a `scopeKey`. */
  constructor(xterm: Xterm, host: ScreenHost, scopeKey?: string) {
    this.#scope = scopeKey === undefined ? undefined : new Scope(scopeKey);
    this.#scanner = new Scanner(this.#scope);
    this.#xterm = xterm;
    this.#host = host;
    xterm.onData((answer) => host.answer(answer));
  }

  get size(): Size {
    return { cols: this.#xterm.cols, rows: this.#xterm.rows };
  }

  get bracketsPastes(): boolean {
    return this.#xterm.modes.bracketedPasteMode;
  }

  /** What a TUI has printed since its last frame. */
  get lastWords(): string {
    return this.#scope?.stray ?? "";
  }

  write(chunk: string): void {
    let run: Piece[] = [];
    for (const piece of this.#scanner.scan(chunk)) {
      if (piece.kind !== "scope") {
        run.push(piece);
        continue;
      }
      this.#apply(run);
      run = [];
      // What is unsettled goes into snapshots as it came, and this was printed before the session was shown.
      if (piece.session) this.#settle();
      this.#host.scope(piece.session);
    }
    this.#apply(run);
  }

  resize({ cols, rows }: Size): void {
    this.#xterm.resize(cols, rows);
    // The alternate screen keeps what a narrower grid cut off. A wider one would show it again, in another session.
    const { alt } = this.#xterm._core.buffers;
    for (let y = 0; y < alt.lines.length; y++) alt.lines.get(y)?.resize(cols, alt.getNullCell());
  }

  /** Output that brings a freshly reset terminal to the point of everything forwarded so far. */
  snapshot(part: "whole" | "confined" = "whole"): string {
    return snapshot(this.#xterm, part) + this.#unsettled;
  }

  /** Takes pieces that all have one scope. */
  #apply(pieces: Piece[]): void {
    const output = pieces.map((piece) => (piece.kind === "output" ? piece.text : "")).join("");
    if (output) this.#host.forward(output);
    for (const piece of pieces) {
      if (piece.kind === "query") this.#answer(piece.text);
      if (piece.kind === "copy") this.#host.copy(piece.text);
      if (piece.kind !== "output") continue;
      this.#unsettled += piece.text;
      if (piece.settled || this.#unsettled.length > MAX_UNSETTLED_LENGTH) this.#settle();
    }
  }

  #answer(query: string): void {
    const [, slot, ending] = COLOUR_QUERY.exec(query) ?? [];
    if (!slot) {
      this.#unsettled += query;
      this.#settle();
      return;
    }
    const { background, foreground } = this.#host.colours();
    const rgb = (slot === "11" ? background : foreground).replace(/#(..)(..)(..)/, "$1$1/$2$2/$3$3");
    this.#host.answer(`\x1b]${slot};rgb:${rgb}${ending}`);
  }

  #settle(): void {
    // Parsing now stops a flood from being read faster than it is applied.
    parseNow(this.#xterm, this.#unsettled);
    this.#unsettled = "";
  }
}
