import { paced } from "../../../base/paced.ts";
import { CodeLine } from "../highlight.ts";
import { blank, type Part } from "../row.ts";
import { PIECE_LENGTH, pieceEnd } from "../text.ts";
import { enter, outdent, RULE, stayIn } from "./containers.ts";
import { type Figure, finishedFigure, isDiagram, isFigureLanguage, unfinishedFigure } from "./figures.ts";
import { displayCloser } from "./formulas.ts";
import { closeMarks } from "./inline.ts";
import { alert, type Container, codeEdge, codeLine, heading, type Nest, nested, paragraph, rule } from "./leaves.ts";
import { References } from "./references.ts";
import { splitCells, type Table, tableRows } from "./table.ts";

export { warmUp } from "./inline.ts";

/** The block that the next line may continue. A paragraph, table or figure is then the last part, and is replaced. */
type Leaf =
  | { kind: "paragraph"; nest: Nest; text: string; continues: boolean }
  | { kind: "code"; fence?: string; indent: number; language: string; last?: CodeLine; blanks?: number }
  | { kind: "figure"; closer: string; indent: number; length: number; figure: Figure }
  | { kind: "table"; nest: Nest; table: Table; later?: string[][] };

type LeafOf<Kind extends Leaf["kind"]> = Extract<Leaf, { kind: Kind }>;

interface State {
  containers: readonly Container[];
  leaf?: Leaf;
  /** A blank row is owed before the next part. */
  gap: boolean;
  /** The last piece was cut from a line that goes on. */
  cut: boolean;
}

/** A page is read once, so its tables can take their column widths from many more rows. */
const TABLE_ROWS_A_PART = { reply: 20, page: 200 };
/** A table with more columns than this has fewer rows in a part, since each cell takes time. */
const USUAL_COLUMNS = 10;
/** Anything longer is shown as its source. */
const LONGEST_FIGURE = 8000;
const CHINESE = /[\u3000-\u9fff\uff00-\uffef]/;
const FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})[ \t]*([^\s,:{]*)/;
/** An unfinished line that could still become a list item, rule, fence, formula or table row. It waits until that is clear. */
const UNDECIDED =
  /^[\s>#*+\-_=`~:\d.)]*(?:\[[ xX]?\]? ?)?$|^[\s>*+\-\d.)]*(?:```|~~~|\||\$$|\$\$|\\$|\\\[|\[![A-Z]*\]?$)/;

function closesFence(line: string, fence: string): boolean {
  return /^ {0,3}(`+|~+)[ \t]*$/.exec(line)?.[1]?.startsWith(fence) ?? false;
}

/** What stands for a line break within a page's paragraph. */
function jointOf(above: string, below: string): string {
  if (/(?: {2}|\\)$/.test(above.slice(-2))) return "\n";
  return CHINESE.test(above.slice(-1)) && CHINESE.test(below.charAt(0)) ? "" : " ";
}

/**
 * Reads Markdown's block structure a line at a time, so a reply that grows costs only its new text, and no line changes
 * the parts before the last. Markdown libraries parse whole documents, so ours is left with the text inside the blocks.
 */
export class MarkdownReader {
  /** The source of each diagram. */
  readonly diagrams: string[] = [];
  readonly #kind: "reply" | "page";
  readonly #references = new References();
  readonly #parts: Part[] = [];
  #state: State = { containers: [], gap: false, cut: false };
  #text = "";
  #offset = 0;
  /** It came all at once. Only then are reference links followed, since they are defined after they are used. */
  #whole = false;
  /** Takes back what the unfinished last line did. */
  #undo: (() => void) | undefined;

  /** In a `reply`, a line break is meant. In a `page`, it is only where the writer's editor wrapped the line. */
  constructor(kind: "reply" | "page" = "reply") {
    this.#kind = kind;
  }

  /** Whether it can read on into this text. A finished one that may define links has to be read afresh. */
  leadsTo(text: string, finished: boolean): boolean {
    // `startsWith` compares a character at a time.
    return text.slice(0, this.#text.length) === this.#text && !(finished && text.includes("]:"));
  }

  /** The parts of `text`, which extends the text of the last call. */
  read(text: string, finished: boolean): readonly Part[] {
    if (text === this.#text && !finished) return this.#parts;
    for (const _ of this.#steps(text, finished));
    return this.#parts;
  }

  /** The same for a finished text, while the rest of the program runs on. */
  async readPaced(text: string): Promise<readonly Part[]> {
    await paced(this.#steps(text, true), () => {});
    return this.#parts;
  }

  *#steps(text: string, finished: boolean): Generator<void> {
    this.#undo?.();
    this.#whole = finished && !this.#text;
    this.#text = text;
    for (let end = pieceEnd(text, this.#offset); end !== undefined; end = pieceEnd(text, end)) {
      const piece = text.slice(this.#offset, end);
      this.#piece(piece.replace(/\r?\n$/, ""), false);
      this.#state.cut = !piece.endsWith("\n");
      this.#offset = end;
      yield;
    }
    const [state, length, last] = [{ ...this.#state }, this.#parts.length, this.#parts.slice(-1)];
    this.#undo = (): void => {
      this.#state = state;
      this.#parts.length = length - last.length;
      this.#parts.push(...last);
    };
    this.#tail(text.slice(this.#offset).replace(/\r$/, ""), finished);
  }

  #tail(line: string, finished: boolean): void {
    const { leaf, cut } = this.#state;
    const byLines = leaf?.kind === "table" || leaf?.kind === "figure";
    const waits = leaf?.kind === "code" ? /^[\s>`~]*$/.test(line) : byLines || UNDECIDED.test(line);
    if (line && (finished || cut || !waits)) this.#piece(line, !finished);
    else if (!finished && leaf?.kind === "paragraph" && /^\|.*$/.test(leaf.text)) this.#parts.pop();
    if (finished) this.#close();
  }

  #piece(line: string, unfinished: boolean): void {
    const { containers, leaf, cut } = this.#state;
    const [kept, inner] = cut ? [containers.length, line] : stayIn(containers, line);
    const inside = kept === containers.length;
    if (leaf?.kind === "code" && this.#continueCode(leaf, inside ? inner : line, inside)) return;
    if (leaf?.kind === "figure" && this.#continueFigure(leaf, inside ? inner : line, inside)) return;
    if (cut) {
      this.#paragraph(this.#nest, line, unfinished);
      return;
    }

    const [entered, rest] = enter(inner, kept, containers[kept]);
    const nest = { ...this.#nest, containers: [...containers.slice(0, kept), ...entered], opened: kept };
    const carriesOn = inside && !entered.length ? leaf : undefined;
    if (carriesOn && this.#continueTable(carriesOn, rest)) return;
    if (this.#whole && !entered.length && this.#references.define(rest, this.#text)) return;
    const fence = FENCE.exec(rest);
    const closer = rest.length < PIECE_LENGTH / 2 ? displayCloser(rest) : undefined;
    const title = /^ {0,3}(#{1,6})[ \t]+(.*)/.exec(rest);
    const isBlank = !entered.length && !rest.trim();
    const isRule = RULE.test(rest);
    if (carriesOn?.kind === "paragraph") {
      if (this.#underline(carriesOn, rest)) return;
      if (!fence && !closer && !title && !isBlank && !isRule) {
        this.#continueParagraph(carriesOn, rest.trimStart(), unfinished);
        return;
      }
    }

    this.#close();
    this.#state.containers = nest.containers;
    const alerting = entered.length ? alert(nest, rest) : undefined;
    if (isBlank) this.#state.gap = true;
    else if (fence) this.#openFence(nest, fence);
    else if (closer) this.#openFormula(nest, closer, rest.trimStart());
    else if (title) {
      const [, level = "", words = ""] = title;
      this.#state.gap = !entered.length || this.#state.gap;
      this.#add(nest, heading(nest, unfinished ? closeMarks(words) : words.replace(/ #+ *$/, ""), level.length));
    } else if (isRule) this.#add(nest, rule(nest));
    else if (alerting) this.#add(nest, alerting);
    else if (outdent(rest, 4)[1] >= 4 && nest.containers.every(({ kind }) => kind === "quote")) {
      this.#add(nest, codeEdge(nest, ""));
      this.#continueCode({ kind: "code", indent: 4, language: "" }, rest, true);
    } else this.#paragraph(nest, rest.trimStart(), unfinished);
  }

  /** The open containers, for a part that begins none of them. */
  get #nest(): Nest {
    const { containers } = this.#state;
    return { containers, opened: containers.length, links: this.#references.links };
  }

  get #quoted(): boolean {
    return this.#state.containers.some(({ kind }) => kind === "quote");
  }

  #add(nest: Nest, part: Part): void {
    const around = { ...nest, containers: nest.containers.slice(0, nest.opened) };
    const quoted = around.containers.some(({ kind }) => kind === "quote");
    if (this.#state.gap && this.#parts.length) this.#parts.push(quoted ? nested(around, blank) : blank);
    this.#state.gap = false;
    this.#parts.push(part);
  }

  #close(): void {
    const { leaf } = this.#state;
    if (leaf?.kind === "code") {
      this.#parts.push(codeEdge(this.#nest, ""));
      this.#state.gap ||= !!leaf.blanks;
    } else if (leaf?.kind === "figure") {
      this.#parts.splice(-1, 1, finishedFigure(leaf.figure));
      if (this.#whole && isDiagram(leaf.figure)) this.diagrams.push(leaf.figure.lines.join("\n"));
    }
    this.#state.leaf = undefined;
  }

  #openFence(nest: Nest, [, space = "", marks = "", language = ""]: string[]): void {
    const [, indent] = outdent(space, 80);
    const figure = { nest, language, lines: [] };
    const drawn = isFigureLanguage(language);
    this.#state.leaf = drawn
      ? { kind: "figure", closer: marks, indent, length: 0, figure }
      : { kind: "code", fence: marks, indent, language };
    this.#add(nest, drawn ? unfinishedFigure(figure) : codeEdge(nest, language));
  }

  #openFormula(nest: Nest, closer: string, line: string): void {
    const figure = { nest, lines: [line] };
    this.#state.leaf = { kind: "figure", closer, indent: 0, length: line.length, figure };
    this.#add(nest, unfinishedFigure(figure));
    if (line.includes(closer, closer.length)) this.#close();
  }

  #continueFigure(leaf: LeafOf<"figure">, line: string, inside: boolean): boolean {
    const { closer, indent, length } = leaf;
    const { language } = leaf.figure;
    const [text] = outdent(line, indent);
    if (!inside && this.#quoted) return false;
    // A formula holds no blank line, so a mark that is never closed costs only its paragraph.
    if (language === undefined && !text.trim()) return false;
    if (language !== undefined && closesFence(text, closer)) this.#close();
    else if (line.length >= PIECE_LENGTH / 2 || length + text.length > LONGEST_FIGURE) {
      this.#state.leaf = undefined;
      if (language === undefined) return false;
      this.#continueCode({ kind: "code", fence: closer, indent, language }, line, inside);
    } else {
      const figure = { ...leaf.figure, lines: [...leaf.figure.lines, text] };
      this.#state.leaf = { ...leaf, figure, length: length + text.length + 1 };
      this.#parts.splice(-1, 1, unfinishedFigure(figure));
      if (language === undefined && text.includes(closer)) this.#close();
    }
    return true;
  }

  /** A line of `=` or `-` makes a heading of the paragraph above it. */
  #underline({ nest, text, continues }: LeafOf<"paragraph">, line: string): boolean {
    // Under a sentence or several lines, the writer meant a rule.
    if (!/^ {0,3}(?:={2,}|-{2,}) *$/.test(line) || continues || /\n|[.:。：]$/.test(text)) return false;
    this.#parts.splice(-1, 1, heading(nest, text, line.includes("=") ? 1 : 2));
    this.#state.leaf = undefined;
    return true;
  }

  #paragraph(nest: Nest, text: string, unfinished: boolean, continues = this.#state.cut): void {
    this.#state.leaf = { kind: "paragraph", nest, text, continues };
    this.#add(nest, paragraph(nest, unfinished ? closeMarks(text) : text, continues));
  }

  #continueParagraph(leaf: LeafOf<"paragraph">, line: string, unfinished: boolean): void {
    // A line with a bar may turn out to be a table's header, which needs a part of its own.
    const mayBeHeader = this.#kind === "page" ? line.startsWith("|") : line.includes("|");
    if (leaf.text.length > PIECE_LENGTH / (this.#kind === "page" ? 1 : 2) || mayBeHeader)
      this.#paragraph(this.#nest, line, unfinished);
    else {
      this.#parts.pop();
      const joint = this.#kind === "page" ? jointOf(leaf.text, line) : "\n";
      this.#paragraph(leaf.nest, leaf.text + joint + line, unfinished, leaf.continues);
    }
  }

  #continueCode(leaf: LeafOf<"code">, line: string, inside: boolean): boolean {
    const { cut } = this.#state;
    const [text, taken] = outdent(line, cut ? 0 : leaf.indent);
    // Code in a list item is often written without the item's indentation, but a quote ends where its marks do.
    if (!inside && this.#quoted) return false;
    // Blank lines belong to indented code only if more of it follows.
    if (!leaf.fence && !cut && !text.trim()) {
      this.#state.leaf = { ...leaf, blanks: (leaf.blanks ?? 0) + 1 };
      return true;
    }
    if (!leaf.fence && !cut && taken < leaf.indent) return false;
    if (leaf.fence && !cut && closesFence(text, leaf.fence)) this.#close();
    else {
      for (let left = leaf.blanks ?? 0; left > 0; left--)
        this.#parts.push(codeLine(this.#nest, new CodeLine("", ""), false));
      const last = new CodeLine(text, leaf.language, leaf.last);
      this.#state.leaf = { ...leaf, last, blanks: 0 };
      this.#parts.push(codeLine(this.#nest, last, cut));
    }
    return true;
  }

  #continueTable(leaf: Leaf, line: string): boolean {
    if (leaf.kind === "code" || leaf.kind === "figure" || !line.includes("|")) return false;
    const cells = splitCells(line, leaf.kind === "table" ? leaf.table.header.length : undefined);
    const columns = leaf.kind === "table" ? leaf.table.header.length : cells.length;
    const rowsAPart = Math.ceil(TABLE_ROWS_A_PART[this.#kind] * Math.min(1, USUAL_COLUMNS / columns));
    let next: LeafOf<"table">;
    if (leaf.kind === "paragraph") {
      const header = splitCells(leaf.text, /[`$]/.test(leaf.text) ? cells.length : undefined);
      const delimits = cells.length === header.length && cells.every((cell) => /^:?-+:?$/.test(cell));
      if (!delimits || leaf.text.includes("\n")) return false;
      next = { kind: "table", nest: leaf.nest, table: { header, delimiters: cells, sample: [] } };
    } else if (leaf.table.sample.length < rowsAPart) {
      next = { ...leaf, table: { ...leaf.table, sample: [...leaf.table.sample, cells] } };
    } else {
      const earlier = leaf.later && leaf.later.length < rowsAPart ? leaf.later : [];
      next = { ...leaf, nest: this.#nest, later: [...earlier, cells] };
    }
    if (next.later?.length !== 1) this.#parts.pop();
    this.#state.leaf = next;
    this.#parts.push(nested(next.nest, (look) => tableRows(next.table, next.later, next.nest.links, look)));
    return true;
  }
}
