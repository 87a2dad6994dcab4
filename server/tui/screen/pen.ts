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

/** The pen after an SGR code. Resets go back to `base`, not to the terminal's own colours. */
export function applySgr(pen: Pen, parameters: string, base: Pen): Pen {
  let { fg, bg, marks } = pen;
  const codes = parameters.split(";").map(Number);
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index] ?? 0;
    if (code === 38 || code === 48) {
      const length = codes[index + 1] === 2 ? 5 : 3;
      const colour = codes.slice(index, index + length).join(";");
      if (code === 38) fg = colour;
      else bg = colour;
      index += length - 1;
    } else if (code === 0) ({ fg, bg, marks } = base);
    else if (code === 39) fg = base.fg;
    else if (code === 49) bg = base.bg;
    else if (code === 22) marks &= ~0b110;
    else if (MARKS.includes(code)) marks |= 1 << code;
    else if (MARKS.includes(code - 20)) marks &= ~(1 << (code - 20));
  }
  return { fg, bg, marks, link: pen.link };
}

/** The pen with which `style` draws on top of `base`. */
export function penOf(style: Style, base: Pen): Pen {
  const [opening = ""] = style("\n").split("\n");
  const codes = [...opening.matchAll(/\[([\d;]*)m/g)];
  return codes.reduce((pen, [, parameters = ""]) => applySgr(pen, parameters, base), base);
}

export function samePen(a: Pen, b: Pen): boolean {
  return a === b || (a.fg === b.fg && a.bg === b.bg && a.marks === b.marks && a.link === b.link);
}

/** The codes that take the terminal from one pen to another. */
export function changePen(from: Pen, to: Pen): string {
  if (from === to) return "";
  const codes: (string | number)[] = [];
  let { marks } = from;
  // One code ends both bold and dim.
  if (marks & ~to.marks & 0b110) {
    codes.push(22);
    marks &= ~0b110;
  }
  for (const mark of MARKS) {
    if ((marks ^ to.marks) & (1 << mark)) codes.push(to.marks & (1 << mark) ? mark : mark + 20);
  }
  if (from.fg !== to.fg) codes.push(to.fg);
  if (from.bg !== to.bg) codes.push(to.bg);
  const link = from.link === to.link ? "" : `\x1b]8;;${to.link}\x1b\\`;
  return codes.length > 0 ? `\x1b[${codes.join(";")}m${link}` : link;
}
