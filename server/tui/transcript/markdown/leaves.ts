import { spaces } from "../cells.ts";
import type { CodeLine } from "../highlight.ts";
import { combine, continuing, filled, type Look, MARGIN, MEASURE, ornament, type Part, type Row } from "../row.ts";
import { clip, type Gutter, wrap } from "../wrap.ts";
import { inlineSpans } from "./inline.ts";

/** A quote, or a list item whose marker is at `column` of the source line and whose content starts at `indent`. */
export type Container = { kind: "quote" } | { kind: "item"; marker: string; column: number; indent: number };

/** The containers around a part. Those from `opened` on begin with it, so their markers are drawn. */
export interface Nest {
  containers: readonly Container[];
  opened: number;
}

const BULLETS = ["•", "◦", "▪"];

function gutterOf({ containers, opened }: Nest, { width, theme }: Look): Gutter & { marker: string } {
  const gutter = { first: spaces(MARGIN), rest: spaces(MARGIN), cells: MARGIN, marker: "" };
  containers.forEach((container, depth) => {
    const source = container.kind === "quote" ? "▎" : container.marker;
    const cells = source.length + 1;
    // Deep nesting gives up its indentation before the text gives up its room.
    if (gutter.cells + cells > width / 2) return;
    const rest = container.kind === "quote" ? `${theme.fg.border(source)} ` : spaces(cells);
    const starts = container.kind === "item" && depth >= opened;
    const mark = source === "-" ? BULLETS[depth % BULLETS.length] : source;
    gutter.first += starts ? `${theme.fg[source === "✓" ? "success" : "muted"](mark ?? "")} ` : rest;
    gutter.rest += rest;
    gutter.cells += cells;
    if (container.kind === "item") gutter.marker += starts ? `${source} ` : spaces(cells);
  });
  return gutter;
}

/** A part whose rows are made for the room inside its containers, and then moved there. */
export function nested(nest: Nest, layout: (look: Look) => Row[]): Part {
  return (look: Look): Row[] => {
    const gutter = gutterOf(nest, look);
    const rows = layout({ ...look, width: Math.min(look.width, MEASURE) - gutter.cells });
    rows.forEach((row, index) => {
      row.lead = (index ? gutter.rest : gutter.first) + row.lead;
      row.indent += gutter.cells;
    });
    if (rows[0] && gutter.marker.trim()) rows[0].marker = gutter.marker;
    return rows;
  };
}

export const FLUSH: Gutter = { first: "", rest: "", cells: 0 };

export function paragraph(nest: Nest, text: string, continues: boolean): Part {
  const quoted = nest.containers.some(({ kind }) => kind === "quote");
  const layout = ({ width, theme }: Look): Row[] =>
    continuing(wrap(inlineSpans(text, theme, quoted ? theme.fg.muted : undefined), width, FLUSH), continues);
  return nested(nest, layout);
}

export function heading(nest: Nest, text: string, level: number): Part {
  const layout = ({ width, theme }: Look): Row[] => {
    const colour = [combine(theme.underline, theme.fg.primary), theme.fg.primary, undefined][level - 1];
    return wrap(inlineSpans(text, theme, combine(theme.bold, level > 3 ? theme.fg.muted : colour)), width, FLUSH);
  };
  return nested(nest, layout);
}

export function rule(nest: Nest): Part {
  return nested(nest, ({ width, theme }) => [ornament(theme.fg.border("─".repeat(width)))]);
}

/** The top or bottom row of a code block. */
export function codeEdge(nest: Nest, language: string): Part {
  return nested(nest, ({ width, theme }) => {
    const label = clip(language.replace(/[^!-~]/g, ""), width - 1);
    return [ornament(theme.bg.surface(theme.fg.faint(`${label} `.padStart(width))))];
  });
}

export function codeLine(nest: Nest, code: CodeLine, continues: boolean): Part {
  return nested(nest, (look) => {
    const { fg, bg } = look.theme;
    const gutter = { first: bg.surface("  "), rest: bg.surface(fg.faint("↪ ")), cells: 2 };
    return continuing(filled(wrap(code.spans(look), look.width - 1, gutter), bg.surface, look.width), continues);
  });
}
