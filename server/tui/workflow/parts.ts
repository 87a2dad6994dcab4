import { extname } from "node:path";
import { printableLine } from "../../base/printable.ts";
import type { Problem } from "../../base/problem.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Role } from "../theme.ts";
import { CodeLine } from "../transcript/highlight.ts";
import { LONGEST_MARKDOWN } from "../transcript/layout.ts";
import { MarkdownReader } from "../transcript/markdown/reader.ts";
import { blank, type Look, MARGIN, measured, type Part, type Row } from "../transcript/row.ts";
import { PIECE_LENGTH, textParts } from "../transcript/text.ts";
import { indentBy, wrap } from "../transcript/wrap.ts";
import { explain, inBrief } from "../words/problems.ts";
import type { Page } from "./pager.ts";

export function plainParts(text: string, role: Role = "foreground"): Part[] {
  return textParts(text, (piece, { width, theme }) =>
    wrap([{ text: piece, style: theme.fg[role] }], width, indentBy(MARGIN)),
  ).map(measured);
}

function markdownParts(text: string): readonly Part[] {
  return text.length > LONGEST_MARKDOWN ? plainParts(text) : new MarkdownReader().read(text, true);
}

export function problemParts(problem: Problem | undefined): Part[] {
  if (!problem) return [];
  const { message, detail } = explain(problem);
  return [...plainParts(message, "error"), ...plainParts(detail, "muted"), blank];
}

/** With line numbers. Long lines wrap, so that nothing can hide beyond the edge. */
export function codeParts(text: string, name: string): Part[] {
  const lines = text.replace(/^\ufeff|\r?\n$/g, "").split(/\r?\n/);
  const digits = String(lines.length).length;
  let above: CodeLine | undefined;
  return lines.flatMap((line, at) => {
    const gutter = ({ theme }: Look, isFirst: boolean): ReturnType<typeof indentBy> => {
      const empty = indentBy(digits + 3);
      return isFirst ? { ...empty, first: theme.fg.faint(` ${String(at + 1).padStart(digits)}  `) } : empty;
    };
    if (line.length > PIECE_LENGTH)
      return textParts(line, (piece, look, index) => wrap([{ text: piece }], look.width, gutter(look, !index)));
    const code = new CodeLine(line, extname(name).slice(1), above);
    above = code;
    return (look: Look): Row[] => wrap(code.spans(look), look.width, gutter(look, true));
  });
}

/** Labels in a column, with their values beside them. */
export function factParts(facts: (readonly [label: string, value: string | undefined])[]): Part[] {
  const column =
    Math.min(
      24,
      facts.reduce((most, [label]) => Math.max(most, widthOf(label)), 0),
    ) + 2;
  return facts.flatMap(([label, value]) => {
    if (!value) return [];
    return ({ width, theme }: Look): Row[] => {
      const cells = MARGIN + Math.min(column, width >> 1);
      const shown = clip(printableLine(label), cells - MARGIN - 2);
      const first =
        " ".repeat(MARGIN) + theme.fg.muted(shown) + " ".repeat(Math.max(0, cells - MARGIN - widthOf(shown)));
      return wrap([{ text: value }], width, { ...indentBy(cells), first });
    };
  });
}

/** Markdown, or a remark if there is none. */
export function textPage(id: string, text: string | undefined, remark: string, problem?: Problem): Page {
  const body = (): readonly Part[] => (text ? markdownParts(text) : problem ? [] : plainParts(remark, "faint"));
  return {
    id,
    versions: [text, remark, problem],
    parts: () => [...problemParts(problem), ...body()],
    text: () => text || (problem ? inBrief(problem) : ""),
  };
}
