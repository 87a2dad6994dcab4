export function toLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Each line keeps its ending. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The ending that most lines have. */
export function usualEnding(text: string): string {
  let lead = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lead += text[at - 1] === "\r" ? 1 : -1;
  return lead > 0 ? "\r\n" : "\n";
}

/** How many lines the two have in common at the start and, of those left, at the end. */
export function sharedEnds(a: readonly string[], b: readonly string[]): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

/**
 * Rewrites `real`, which the model knows line for line as `before`, to say `after`. Those two have LF endings.
 * A line that the model did not change keeps its real bytes, and the others get `ending`.
 */
export function rewrite(real: string, before: string, after: string, ending: string): string {
  if (real === before && (ending === "\n" || !after.includes("\n"))) return after;
  const [realLines, old, fresh] = [splitLines(real), splitLines(before), splitLines(after)];
  const { head, tail } = sharedEnds(old, fresh);
  const between = new Map(old.slice(head, old.length - tail).map((line, index) => [line, realLines[head + index]]));
  const kept = (line: string, index: number): string | undefined => {
    if (index < head) return realLines[index];
    return index >= fresh.length - tail ? realLines.at(index - fresh.length) : between.get(line);
  };
  return fresh.map((line, index) => kept(line, index) ?? line.replace("\n", ending)).join("");
}
