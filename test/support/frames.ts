const BEGIN = "\x1b[?2026h";
const END = "\x1b[?2026l";

/** Cuts terminal output into pieces that never stop inside a synchronized frame. */
export class FrameCutter {
  #held = "";

  push(data: string): string[] {
    const pieces = (this.#held + data).split(END);
    const rest = pieces.pop() ?? "";
    const begin = rest.indexOf(BEGIN);
    const lastEscape = rest.lastIndexOf("\x1b");
    const halfMarker = lastEscape >= 0 && BEGIN.startsWith(rest.slice(lastEscape));
    const cut = begin >= 0 ? begin : halfMarker ? lastEscape : rest.length;
    this.#held = rest.slice(cut);
    return [...pieces.map((piece) => piece + END), rest.slice(0, cut)].filter(Boolean);
  }
}
