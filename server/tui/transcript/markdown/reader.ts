import { CodeLine } from "../highlight.ts";
import { blank, type Part } from "../row.ts";
import { PIECE_LENGTH, pieceEnd } from "../text.ts";
import { enter, outdent, RULE, stayIn } from "./containers.ts";
import { closeMarks } from "./inline.ts";
import { type Container, codeEdge, codeLine, heading, type Nest, nested, paragraph, rule } from "./leaves.ts";
import { splitCells, type Table, tableRows } from "./table.ts";

/** The block that the next line may continue. A paragraph or a table is then the last part, and is replaced. */
type Leaf =
  | { kind: "paragraph"; nest: Nest; text: string; continues: boolean }
  | { kind: "code"; fence?: string; indent: number; language: string; last?: CodeLine }
  | { kind: "table"; nest: Nest; table: Table; later?: string[][] };

interface State {
  containers: readonly Container[];
  leaf?: Leaf;
  /** A blank row is owed before the next part. */
  gap: boolean;
  /** The last piece was cut from a line that goes on. */
  cut: boolean;
}

const TABLE_ROWS_A_PART = 20;
const FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})[ \t]*([^\s,:{]*)/;
/** An unfinished line that could still become a list item, rule, fence or table row. It waits until that is clear. */
const UNDECIDED = /^[\s>#*+\-_=`~:\d.)]*(?:\[[ xX]?\]? ?)?$|^[\s>*+\-\d.)]*(?:```|~~~|\|)/;

/**
 * Reads Markdown's block structure a line at a time, so a reply that grows costs only its new text, and no line changes
 * the parts before the last. Markdown libraries parse whole documents, so ours is left with the text inside the blocks.
 */
export class MarkdownReader {
  readonly #parts: Part[] = [];
  #state: State = { containers: [], gap: false, cut: false };
  #text = "";
  #offset = 0;
  /** Takes back what the unfinished last line did. */
  #undo: (() => void) | undefined;

  leadsTo(text: string): boolean {
    return text.startsWith(this.#text);
  }

  /** The parts of `text`, which extends the text of the last call. */
  read(text: string, finished: boolean): readonly Part[] {
    if (text === this.#text && !finished) return this.#parts;
    this.#undo?.();
    this.#text = text;
    for (let end = pieceEnd(text, this.#offset); end !== undefined; end = pieceEnd(text, end)) {
      const piece = text.slice(this.#offset, end);
      this.#piece(piece.replace(/\r?\n$/, ""), false);
      this.#state.cut = !piece.endsWith("\n");
      this.#offset = end;
    }
    const [state, length, last] = [{ ...this.#state }, this.#parts.length, this.#parts.slice(-1)];
    this.#undo = (): void => {
      this.#state = state;
      this.#parts.length = length - last.length;
      this.#parts.push(...last);
    };
    this.#tail(text.slice(this.#offset).replace(/\r$/, ""), finished);
    return this.#parts;
  }

  #tail(line: string, finished: boolean): void {
    const { leaf, cut } = this.#state;
    const waits = leaf?.kind === "code" ? /^[\s>`~]*$/.test(line) : leaf?.kind === "table" || UNDECIDED.test(line);
    if (line && (finished || cut || !waits)) this.#piece(line, !finished);
    else if (!finished && leaf?.kind === "paragraph" && /^\|.*$/.test(leaf.text)) this.#parts.pop();
    if (finished) this.#close();
  }

  #piece(line: string, unfinished: boolean): void {
    const { containers, leaf, cut } = this.#state;
    const [kept, inner] = cut ? [containers.length, line] : stayIn(containers, line);
    const inside = kept === containers.length;
    if (leaf?.kind === "code" && this.#continueCode(leaf, inside ? inner : line, inside)) return;
    if (cut) {
      this.#paragraph(this.#nest, line, unfinished);
      return;
    }

    const [entered, rest] = enter(inner, kept);
    const nest = { containers: [...containers.slice(0, kept), ...entered], opened: kept };
    const carriesOn = inside && !entered.length ? leaf : undefined;
    if (carriesOn && this.#continueTable(carriesOn, rest)) return;
    const fence = FENCE.exec(rest);
    const title = /^ {0,3}(#{1,6})[ \t]+(.*)/.exec(rest);
    const isBlank = !entered.length && !rest.trim();
    const isRule = RULE.test(rest);
    if (carriesOn?.kind === "paragraph" && !fence && !title && !isBlank && !isRule) {
      this.#continueParagraph(carriesOn, rest.trimStart(), unfinished);
      return;
    }

    this.#close();
    this.#state.containers = nest.containers;
    if (isBlank) this.#state.gap = true;
    else if (fence) {
      const [, indent = "", marks, language = ""] = fence;
      this.#state.leaf = { kind: "code", fence: marks, indent: outdent(indent, 80)[1], language };
      this.#add(nest, codeEdge(nest, language));
    } else if (title) {
      const [, level = "", words = ""] = title;
      this.#state.gap = !entered.length || this.#state.gap;
      this.#add(nest, heading(nest, unfinished ? closeMarks(words) : words.replace(/ #+ *$/, ""), level.length));
    } else if (isRule) this.#add(nest, rule(nest));
    else if (outdent(rest, 4)[1] >= 4 && !nest.containers.length) {
      this.#add(nest, codeEdge(nest, ""));
      this.#continueCode({ kind: "code", indent: 4, language: "" }, rest, true);
    } else this.#paragraph(nest, rest.trimStart(), unfinished);
  }

  /** The open containers, for a part that begins none of them. */
  get #nest(): Nest {
    const { containers } = this.#state;
    return { containers, opened: containers.length };
  }

  #add(nest: Nest, part: Part): void {
    const around = { containers: nest.containers.slice(0, nest.opened), opened: nest.opened };
    const quoted = around.containers.some(({ kind }) => kind === "quote");
    if (this.#state.gap && this.#parts.length) this.#parts.push(quoted ? nested(around, blank) : blank);
    this.#state.gap = false;
    this.#parts.push(part);
  }

  #close(): void {
    if (this.#state.leaf?.kind === "code") this.#parts.push(codeEdge(this.#nest, ""));
    this.#state.leaf = undefined;
  }

  #paragraph(nest: Nest, text: string, unfinished: boolean, continues = this.#state.cut): void {
    this.#state.leaf = { kind: "paragraph", nest, text, continues };
    this.#add(nest, paragraph(nest, unfinished ? closeMarks(text) : text, continues));
  }

  #continueParagraph(leaf: Extract<Leaf, { kind: "paragraph" }>, line: string, unfinished: boolean): void {
    // A line with a bar may turn out to be a table's header, which needs a part of its own.
    if (leaf.text.length > PIECE_LENGTH / 2 || line.includes("|")) this.#paragraph(this.#nest, line, unfinished);
    else {
      this.#parts.pop();
      this.#paragraph(leaf.nest, `${leaf.text}\n${line}`, unfinished, leaf.continues);
    }
  }

  #continueCode(leaf: Extract<Leaf, { kind: "code" }>, line: string, inside: boolean): boolean {
    const { cut, containers } = this.#state;
    const [text, taken] = outdent(line, cut ? 0 : leaf.indent);
    // Code in a list item is often written without the item's indentation, but a quote ends where its marks do.
    if (!inside && containers.some(({ kind }) => kind === "quote")) return false;
    if (!leaf.fence && !cut && taken < leaf.indent) return false;
    const marks = cut ? undefined : /^ {0,3}(`+|~+)[ \t]*$/.exec(text)?.[1];
    if (leaf.fence && marks?.startsWith(leaf.fence)) this.#close();
    else {
      const last = new CodeLine(text, leaf.language, leaf.last);
      this.#state.leaf = { ...leaf, last };
      this.#parts.push(codeLine(this.#nest, last, cut));
    }
    return true;
  }

  #continueTable(leaf: Leaf, line: string): boolean {
    if (leaf.kind === "code" || !line.includes("|")) return false;
    const cells = splitCells(line);
    let next: Extract<Leaf, { kind: "table" }>;
    if (leaf.kind === "paragraph") {
      const header = splitCells(leaf.text);
      const delimits = cells.length === header.length && cells.every((cell) => /^:?-+:?$/.test(cell));
      if (!delimits || leaf.text.includes("\n")) return false;
      next = { kind: "table", nest: leaf.nest, table: { header, delimiters: cells, sample: [] } };
    } else if (leaf.table.sample.length < TABLE_ROWS_A_PART) {
      next = { ...leaf, table: { ...leaf.table, sample: [...leaf.table.sample, cells] } };
    } else {
      const earlier = leaf.later && leaf.later.length < TABLE_ROWS_A_PART ? leaf.later : [];
      next = { ...leaf, nest: this.#nest, later: [...earlier, cells] };
    }
    if (next.later?.length !== 1) this.#parts.pop();
    this.#state.leaf = next;
    this.#parts.push(nested(next.nest, (look) => tableRows(next.table, next.later, look)));
    return true;
  }
}
