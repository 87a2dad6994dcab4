/** A UTF-16 unit takes at most three bytes of UTF-8, so this also keeps a result under 50,000 bytes. */
export const MAX_RESULT_CHARS = 16_000;

/** What a tool that pages its own output may fill, leaving room for a heading and a word on how to continue. */
export const PAGE_CHARS = MAX_RESULT_CHARS - 600;

/** Keeps the head and the tail, one part to two: a command's verdict tends to come last. */
export function capResult(text: string, rest = "Ask for a smaller part to see it."): string {
  if (text.length <= MAX_RESULT_CHARS) return text.toWellFormed();
  const gap = `\n[… The middle is left out. ${rest} …]\n`;
  const third = Math.floor((MAX_RESULT_CHARS - gap.length) / 3);
  return (text.slice(0, third) + gap + text.slice(-2 * third)).toWellFormed();
}

/** Mask a line before cutting it: half a secret is no longer recognised. */
export function cutLine(line: string, maxChars: number): string {
  return line.length > maxChars ? `${line.slice(0, maxChars).toWellFormed()}… [cut]` : line;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
