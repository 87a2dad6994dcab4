import type { Links } from "marked";
import { clip } from "../../screen/width.ts";
import type { Role } from "../../theme.ts";
import { reading } from "../../words/reading.ts";
import { spaces } from "../cells.ts";
import { buttonCells } from "../copy-button.ts";
import type { CodeLine } from "../highlight.ts";
import { combine, continuing, filled, type Look, MARGIN, MEASURE, ornament, type Part, type Row } from "../row.ts";
import { type Gutter, wrap } from "../wrap.ts";
import { inlineSpans } from "./inline.ts";

/** A quote, or a list item whose marker is at `column` of the source line and whose content starts at `indent`. */
export type Container = { kind: "quote" } | Item;
export type Item = { kind: "item"; marker: string; box?: string; column: number; indent: number };

/** The containers around a part. Those from `opened` on begin with it, so their markers are drawn. */
export interface Nest {
  containers: readonly Container[];
  opened: number;
  /** What the text around it defines. */
  links: Links;
}

const BULLETS = ["•", "◦", "▪"];
const ALERTS: Record<keyof typeof reading.alerts, Role> = {
  note: "secondary",
  tip: "success",
  important: "accent",
  warning: "warning",
  caution: "error",
};

function gutterOf({ containers, opened }: Nest, { width, theme }: Look): Gutter & { marker: string } {
  const gutter = { first: spaces(MARGIN), rest: spaces(MARGIN), cells: MARGIN, marker: "" };
  let lists = 0;
  containers.forEach((container, depth) => {
    const source = container.kind === "quote" ? "▎" : (container.box ?? container.marker);
    const cells = source.length + 1;
    // Deep nesting gives up its indentation before the text gives up its room.
    if (gutter.cells + cells > width / 2) return;
    const rest = container.kind === "quote" ? `${theme.fg.border(source)} ` : spaces(cells);
    const starts = container.kind === "item" && depth >= opened;
    const mark = source === "-" ? BULLETS[lists % BULLETS.length] : source;
    if (container.kind === "item") lists++;
    gutter.first += starts ? `${theme.fg[source === "✓" ? "success" : "muted"](mark ?? "")} ` : rest;
    gutter.rest += rest;
    gutter.cells += cells;
    if (container.kind === "item") gutter.marker += starts ? `${source} ` : spaces(cells);
  });
  return gutter;
}

/** A part whose rows are made for the room inside its containers, and then moved there. */
export function nested(nest: Nest, layout: (look: Look) => Row[], measure: number = MEASURE): Part {
  return (look: Look): Row[] => {
    const gutter = gutterOf(nest, look);
    const rows = layout({ ...look, width: Math.min(look.width - buttonCells(look.width), measure) - gutter.cells });
    rows.forEach((row, index) => {
      row.lead = (index ? gutter.rest : gutter.first) + row.lead;
      row.indent += gutter.cells;
      if (row.end !== undefined) row.end += gutter.cells;
      row.button &&= { ...row.button, from: row.button.from + gutter.cells, to: row.button.to + gutter.cells };
    });
    if (rows[0] && gutter.marker.trim()) rows[0].marker = gutter.marker;
    return rows;
  };
}

export const FLUSH: Gutter = { first: "", rest: "", cells: 0 };

export function paragraph(nest: Nest, text: string, continues: boolean): Part {
  const quoted = nest.containers.some(({ kind }) => kind === "quote");
  const layout = (look: Look): Row[] => {
    const spans = inlineSpans(text, nest.links, look, quoted ? look.theme.fg.muted : undefined);
    return continuing(wrap(spans, look.width, FLUSH), continues);
  };
  return nested(nest, layout);
}

/** The title of a quote whose first line is something like `[!NOTE]`. */
export function alert(nest: Nest, line: string): Part | undefined {
  const kind = /^\[!(\w+)\]\s*$/.exec(line)?.[1]?.toLowerCase();
  if (!kind || !Object.hasOwn(ALERTS, kind) || nest.containers.at(-1)?.kind !== "quote") return undefined;
  const known = kind as keyof typeof ALERTS;
  return nested(nest, ({ width, theme }) =>
    wrap([{ text: reading.alerts[known], style: combine(theme.bold, theme.fg[ALERTS[known]]) }], width, FLUSH),
  );
}

export function heading(nest: Nest, text: string, level: number): Part {
  const layout = (look: Look): Row[] => {
    const { theme } = look;
    const colour = [combine(theme.underline, theme.fg.primary), theme.fg.primary, undefined][level - 1];
    const style = combine(theme.bold, level > 3 ? theme.fg.muted : colour);
    const rows = wrap(inlineSpans(text, nest.links, look, style), look.width, FLUSH);
    if (rows[0]) rows[0].heading = text;
    return rows;
  };
  return nested(nest, layout);
}

export function rule(nest: Nest): Part {
  return nested(nest, ({ width, theme }) => [ornament(theme.fg.border("─".repeat(width)), width)]);
}

/** The top or bottom row of a code block. */
export function codeEdgeRows(language: string, { width, theme }: Look): Row[] {
  const label = clip(language.replace(/[^!-~]/g, ""), width - 1);
  return [ornament(theme.bg.code(theme.fg.faint(`${label} `.padStart(width))), width)];
}

export function codeRows(code: CodeLine, look: Look): Row[] {
  const { fg, bg } = look.theme;
  const gutter = { first: bg.code("  "), rest: bg.code(fg.faint("↪ ")), cells: 2 };
  return filled(wrap(code.spans(look), look.width - 1, gutter), bg.code, look.width);
}

export function codeEdge(nest: Nest, language: string): Part {
  return nested(nest, (look) => codeEdgeRows(language, look));
}

export function codeLine(nest: Nest, code: CodeLine, continues: boolean): Part {
  return nested(nest, (look) => continuing(codeRows(code, look), continues));
}
