// Control sequences, strings such as titles and links, and two-character escapes. Bounded, as output can be anything.
const ESCAPE = /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|[\]PX^_][^\x07\x1b]{0,4096}(?:\x07|\x1b\\)|[ -/]{0,4}[0-~])?/g;
const UNFINISHED = /(?:\x1b(?:\[[0-?]{0,64}[ -/]{0,4}|[\]PX^_][^\x07\x1b]{0,4096}\x1b?|[ -/]{0,4})|\r)$/;
const MAX_UNFINISHED_CHARS = 4100;

/** Turns terminal output that arrives in pieces into plain lines. How it is cut into pieces makes no difference. */
export function plainTextStream(): { push(piece: string): string; end(): string } {
  let held = "";
  const clean = (text: string): string => text.replace(/\r\n?/g, "\n").replace(ESCAPE, "");
  return {
    push(piece: string): string {
      const text = held + piece;
      held = UNFINISHED.exec(text.slice(-MAX_UNFINISHED_CHARS))?.[0] ?? "";
      return clean(text.slice(0, text.length - held.length));
    },
    end: (): string => clean(held),
  };
}
