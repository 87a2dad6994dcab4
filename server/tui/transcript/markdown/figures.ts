import { clip } from "../../screen/width.ts";
import { reading } from "../../words/reading.ts";
import { cellsOf, spaces } from "../cells.ts";
import { CodeLine } from "../highlight.ts";
import { lazy } from "../lazy.ts";
import { type Look, MARGIN, MEASURE, ornament, type Part, type Row, type Span } from "../row.ts";
import { crop, wrap } from "../wrap.ts";
import { latex } from "./formulas.ts";
import { codeEdgeRows, codeRows, FLUSH, type Nest, nested } from "./leaves.ts";
import type { Drawing } from "./mermaid.ts";

/** A formula or a diagram. It is drawn only once all of it is there. */
export interface Figure {
  nest: Nest;
  /** Unset for a formula between `$$` or `\[` and `\]`, whose lines hold those marks too. */
  language?: string;
  lines: readonly string[];
}

const mermaid = lazy(() => import("./mermaid.ts"));

/** Ordinary diagrams take a few milliseconds. The full view, which the user asks for, waits longer. */
const DRAWING_LIMIT_MS = 250;
/** A longer one would hold up a key, only to be cropped. It is left to the full view. */
const MOST_DIAGRAM_LINES = 100;
const MOST_DIAGRAM_ROWS = 48;
const FORMULA_INDENT = 2;

export function isFigureLanguage(language: string): boolean {
  return /^(math|mermaid)$/i.test(language);
}

function sourceRows({ language, lines }: Figure, look: Look): Row[] {
  if (language === undefined) return wrap([{ text: lines.join("\n") }], look.width, FLUSH);
  return [...codeEdgeRows(language, look), ...lines.flatMap((line) => codeRows(new CodeLine(line, ""), look))];
}

function wholeSourceRows(figure: Figure, look: Look): Row[] {
  return [...sourceRows(figure, look), ...(figure.language === undefined ? [] : codeEdgeRows("", look))];
}

/** A figure that is still arriving, or that turned out too long to be one. */
export function unfinishedFigure(figure: Figure): Part {
  return nested(figure.nest, (look) => sourceRows(figure, look));
}

function formula(figure: Figure): Part {
  const written = figure.lines.join("\n").trim();
  const [, inner, stop = ""] = /^(?:\$\$|\\\[)([\s\S]*)(?:\$\$|\\\])\s*([.,;，。]?)$/.exec(written) ?? [];
  const source = figure.language === undefined ? inner && inner + stop : written;
  let made: { lines: string[] | undefined } | undefined;
  return nested(figure.nest, (look) => {
    const module = source ? latex(look.onLoaded) : undefined;
    if (source && module) made ??= { lines: module.typeset(source, true) };
    const lines = made?.lines;
    if (!module || !lines || module.widest(lines) + FORMULA_INDENT > look.width) return wholeSourceRows(figure, look);
    const indent = { first: spaces(FORMULA_INDENT), rest: "", cells: FORMULA_INDENT };
    return lines.flatMap((text) => wrap([{ text }], look.width, indent));
  });
}

function openButton(source: string, { width, theme }: Look): Row {
  const label = clip(` ${reading.diagram.open} `, width);
  const command = cellsOf(label) + 10 <= width ? theme.fg.faint("  /diagram") : "";
  const row = ornament(theme.bg.surface(theme.fg.secondary(label)) + command, cellsOf(label) + (command ? 10 : 0));
  return { ...row, button: { from: 0, to: cellsOf(label), action: { kind: "diagram", source } } };
}

function diagramRows(drawing: Drawing, turned: boolean, look: Look): Row[] {
  const { width, theme } = look;
  const { diagram: say } = reading;
  const height = Math.min(drawing.height, MOST_DIAGRAM_ROWS);
  const notices = [
    turned && say.turned,
    (drawing.width > width || drawing.height > height) && say.cropped,
    drawing.simplified && say.simplified,
  ].filter(Boolean);
  const notice: Span[] = [{ text: notices.join(" "), style: theme.fg.faint }];
  return [
    ...Array.from({ length: height }, (_, y) => ({
      lead: "",
      indent: 0,
      spans: crop(drawing.line(y, theme), 0, width),
    })),
    ...(notices.length ? wrap(notice, width, FLUSH).map((row) => ({ ...row, ornament: true })) : []),
  ];
}

function diagram(figure: Figure): Part {
  const source = figure.lines.join("\n");
  const drawings = new Map<string, Drawing | undefined>();
  const layout = (look: Look): Row[] => {
    const module = mermaid(look.onLoaded);
    const drawn = (text: string | undefined): Drawing | undefined => {
      if (module && text && !drawings.has(text)) drawings.set(text, module.draw(text, DRAWING_LIMIT_MS));
      return drawings.get(text ?? "");
    };
    const asWritten = figure.lines.length > MOST_DIAGRAM_LINES ? undefined : drawn(source);
    if (!asWritten) {
      const rows = wholeSourceRows(figure, { ...look, width: Math.min(look.width, MEASURE - MARGIN) });
      // It may only have run out of time, of which the full view has more.
      return module?.diagramKind(source) ? [...rows, openButton(source, look)] : rows;
    }
    const turned = asWritten.width > look.width ? drawn(module?.upright(source)) : undefined;
    const drawing = turned && turned.width <= look.width ? turned : asWritten;
    return [...diagramRows(drawing, drawing === turned, look), openButton(source, look)];
  };
  return nested(figure.nest, layout, Number.POSITIVE_INFINITY);
}

export function isDiagram({ language }: Figure): boolean {
  return language?.toLowerCase() === "mermaid";
}

export function finishedFigure(figure: Figure): Part {
  return isDiagram(figure) ? diagram(figure) : formula(figure);
}
