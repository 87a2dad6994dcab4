// C0 and C1 controls drive a terminal; bidirectional overrides and line separators make text read as other text.
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const CONTROL = new RegExp(`[\\t\\n]|${UNPRINTABLE.source}`);

/** Text that a terminal can only display. Keeps tabs and line breaks; other control characters become `�`. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, "\ufffd");
}

/** The same on a single line, for titles and labels. */
export function printableLine(text: string): string {
  if (!CONTROL.test(text)) return text;
  return printable(text).replace(/[\t\n]+/g, " ");
}

/** At most `maxChars` of the text, with an ellipsis in place of the rest. It never leaves half a character. */
export function shorten(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
