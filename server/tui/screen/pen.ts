import type { Style } from "../theme.ts";

/** How a cell is drawn. The colours are SGR parameters. */
export interface Pen {
  fg: string;
  bg: string;
  /** Bit n is set while SGR attribute n is on. */
  marks: number;
  link: string;
}

export const PLAIN: Pen = { fg: "39", bg: "49", marks: 0, link: "" };

// Bold, dim, italic, underline, inverse and strike. Blinking and concealing are left out on purpose.
const MARKS = [1, 2, 3, 4, 7, 9];
// One code ends both.
const BOLD_OR_DIM = 0b110;

/** A style writes one code a sequence, which this pattern captures. */
export const SGR = "\\x1b\\[([34]8;(?:5|2;\\d+;\\d+);\\d+|\\d*)m";
const EVERY_SGR = new RegExp(SGR, "g");

/** The pen after an SGR code. Resets go back to `base`, not to the terminal's own colours. */
export function applySgr({ fg, bg, marks, link }: Pen, code: string, base: Pen): Pen {
  if (code === "39") return { fg: base.fg, bg, marks, link };
  if (code === "49") return { fg, bg: base.bg, marks, link };
  if (code[2] === ";") return code[0] === "3" ? { fg: code, bg, marks, link } : { fg, bg: code, marks, link };
  const number = Number(code);
  if (number === 0) return { ...base, link };
  const on = MARKS.includes(number) ? 1 << number : 0;
  const off = number === 22 ? BOLD_OR_DIM : MARKS.includes(number - 20) ? 1 << (number - 20) : 0;
  return { fg, bg, marks: (marks | on) & ~off, link };
}

/** The pen with which `style` draws on top of `base`. */
export function penOf(style: Style, base: Pen): Pen {
  const [opening = ""] = style("\n").split("\n");
  const codes = [...opening.matchAll(EVERY_SGR)];
  return codes.reduce((pen, [, code = ""]) => applySgr(pen, code, base), base);
}

export function samePen(a: Pen, b: Pen): boolean {
  return a === b || (a.fg === b.fg && a.bg === b.bg && a.marks === b.marks && a.link === b.link);
}

function changeMarks(from: number, to: number): string {
  const endsBoth = from & ~to & BOLD_OR_DIM;
  const changed = (endsBoth ? from & ~BOLD_OR_DIM : from) ^ to;
  let codes = endsBoth ? ";22" : "";
  for (const mark of MARKS) if (changed & (1 << mark)) codes += `;${to & (1 << mark) ? mark : mark + 20}`;
  return codes;
}

/** The codes that take the terminal from one pen to another. */
export function changePen(from: Pen, to: Pen): string {
  let codes = from.marks === to.marks ? "" : changeMarks(from.marks, to.marks).slice(1);
  if (from.fg !== to.fg) codes += codes ? `;${to.fg}` : to.fg;
  if (from.bg !== to.bg) codes += codes ? `;${to.bg}` : to.bg;
  const link = from.link === to.link ? "" : `\x1b]8;;${to.link}\x1b\\`;
  return codes ? `\x1b[${codes}m${link}` : link;
}
