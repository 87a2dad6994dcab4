import type { Container } from "./leaves.ts";

/** Deeper marks are shown as text. */
const DEEPEST = 12;
export const RULE = /^ {0,3}(?:([-*_])(?: *\1){2,}|={3,}) *$/;

/** Takes up to `columns` of indentation off a line, and says how many it found. */
export function outdent(line: string, columns: number): [rest: string, taken: number] {
  let index = 0;
  let taken = 0;
  while (taken < columns && (line[index] === " " || line[index] === "\t")) taken += line[index++] === " " ? 1 : 4;
  return [line.slice(index), taken];
}

/** How many of the open containers a line stays in, and the line without their marks. */
export function stayIn(containers: readonly Container[], line: string): [kept: number, rest: string] {
  let rest = line;
  for (const [depth, container] of containers.entries()) {
    if (container.kind === "quote") {
      const mark = /^ {0,3}> ?/.exec(rest);
      if (!mark) return [depth, rest];
      rest = rest.slice(mark[0].length);
    } else {
      const [inner, taken] = outdent(rest, container.indent);
      // Writers often indent by two under a number, where the rules ask for three.
      if (taken < container.column + 2 && inner !== "") return [depth, rest];
      rest = inner;
    }
  }
  return [containers.length, rest];
}

/** Some lists say `1.` before every item. Any other number stays as written, since the text may refer to it. */
function numbered(written: string, sibling: Container | undefined): string {
  const before = sibling?.kind === "item" ? Number.parseInt(sibling.marker, 10) : 0;
  return written === "1." && before > 0 ? `${before + 1}.` : written;
}

/** The quotes and list items that a line begins inside `depth` others, after `sibling`, and the line without their marks. */
export function enter(line: string, depth: number, sibling?: Container): [entered: Container[], rest: string] {
  const entered: Container[] = [];
  let rest = line;
  while (depth + entered.length < DEEPEST && !RULE.test(rest)) {
    const mark = /^ {0,3}(?:> ?|([-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)(\[[ xX]\] )?)/.exec(rest);
    if (!mark) break;
    const [whole, bullet, ticked = ""] = mark;
    if (bullet) {
      const box = ticked ? (ticked === "[ ] " ? "○" : "✓") : undefined;
      const marker = bullet.length > 1 ? numbered(bullet, entered.length ? undefined : sibling) : "-";
      entered.push({ kind: "item", marker, box, column: whole.indexOf(bullet), indent: whole.length - ticked.length });
    } else entered.push({ kind: "quote" });
    rest = rest.slice(whole.length);
  }
  return [entered, rest];
}
