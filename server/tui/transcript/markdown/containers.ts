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

/** The quotes and list items that a line begins inside `depth` others, and the line without their marks. */
export function enter(line: string, depth: number): [entered: Container[], rest: string] {
  const entered: Container[] = [];
  let rest = line;
  while (depth + entered.length < DEEPEST && !RULE.test(rest)) {
    const mark = /^ {0,3}(?:> ?|([-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)(\[[ xX]\] )?)/.exec(rest);
    if (!mark) break;
    const [whole, bullet, box = ""] = mark;
    if (bullet) {
      const marker = box ? (box === "[ ] " ? "○" : "✓") : bullet.length > 1 ? bullet : "-";
      entered.push({ kind: "item", marker, column: whole.indexOf(bullet), indent: whole.length - box.length });
    } else entered.push({ kind: "quote" });
    rest = rest.slice(whole.length);
  }
  return [entered, rest];
}
