import { context as words } from "../words/context.ts";
import type { Block, Marker } from "./blocks.ts";
import { blank, type Look, MARGIN, MEASURE, type Part, type Row } from "./row.ts";
import { note, textParts } from "./text.ts";
import { indentBy, wrap } from "./wrap.ts";

export function isMarker(block: Block | Marker): block is Marker {
  return block.kind === "compaction" || block.kind === "rollback";
}

function heading(mark: string, title: string, figures = ""): Part {
  return ({ width, theme: { fg } }: Look): Row[] => {
    const spans = [
      { text: title, style: fg.muted },
      { text: figures && ` · ${figures}`, style: fg.faint },
    ];
    return wrap(spans, Math.min(width, MEASURE), { ...indentBy(MARGIN), first: `${fg.faint(mark)} ` });
  };
}

function section(title: string, text: string | undefined): Part[] {
  return text ? [blank, note(title, "faint"), ...textParts(text, (piece, look) => note(piece, "muted")(look))] : [];
}

export function markerParts(marker: Marker, expanded: boolean): Part[] {
  if (marker.kind === "rollback") return [heading("↶", words.rolledBack(marker.turns))];
  const { span, summary, lastWords, tokensBefore, tokensAfter } = marker;
  const title = words.compressed(span.fromTurn, span.toTurn);
  const top = heading(expanded ? "▾" : "▸", title, words.saved(tokensBefore, tokensAfter));
  if (!expanded) return [top];
  const sections = [...section(words.summary, summary), ...section(words.lastWords, lastWords)];
  return [top, ...(sections.length ? sections : [note(words.trimmed, "muted")])];
}
