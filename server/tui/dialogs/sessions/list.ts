import type { SessionSummary } from "../../../agent/library/protocol.ts";
import { mentions } from "../../../agent/library/summary.ts";
import type { Asker } from "../../asker.ts";
import { confirmStopping } from "../../commands/tasks.ts";
import { Draft } from "../../input/draft.ts";
import { type Block, type Row, stack } from "../../screen/frame.ts";
import type { Keystroke } from "../../terminal/decoder.ts";
import type { Theme } from "../../theme.ts";
import { promptLine } from "../../views/field.ts";
import { airIf, BOX_MARGINS, gap, onClick, padded, paragraph, rowWidth, screenBox, span } from "../../views/pieces.ts";
import type { Hint } from "../../views/scene.ts";
import { isPageKey, stepsOf, topFor, within } from "../../views/scroll.ts";
import { library } from "../../words/library.ts";
import { reasonOf } from "../../words/problems.ts";
import { undo } from "../../words/undo.ts";
import type { Dialog, DialogHost } from "../dialog.ts";
import { Latest } from "./latest.ts";
import { deleteQuestion } from "./manage.ts";
import { checkbox, keyOf, listRow } from "./parts.ts";
import { type Column, columnsFor, headingRow, type Order, orderBy, sessionCells, sorted } from "./table.ts";

const PAGE_SESSIONS = 100;
// What the bars, the borders and the headings take of a usual screen.
const OTHER_ROWS = 8;
const LEAST_SEARCH_WIDTH = 36;
const words = library.list;
type FrontEnd = SessionSummary["frontEnd"];
const FRONT_ENDS = Object.keys(words.frontEnds) as FrontEnd[];

export async function sessionList(host: DialogHost, asker: Asker): Promise<Dialog> {
  const latest = await asker.ask("latest_sessions", { most: Math.max(1, process.stdout.rows - OTHER_ROWS) });
  const isPartial = latest.length > 0;
  return new SessionList(host, asker, isPartial ? latest : await asker.ask("list_sessions", {}), isPartial);
}

/** Every saved session, to search, sort, open and delete. */
class SessionList implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly #host: DialogHost;
  readonly #asker: Asker;
  readonly #search = new Draft();
  readonly #inPrompts: Latest<string, string[]>;
  #all: SessionSummary[];
  /** Set while `#all` holds only the latest. The rest are read once those have been drawn. */
  #rest: "wanted" | "reading" | undefined;
  readonly #deleted = new Set<string>();
  #matching = 0;
  #shown: SessionSummary[] = [];
  #ticked = new Set<FrontEnd>(["tui"]);
  #order: Order = orderBy("usedMs");
  #columns: Column[] = [];
  #index = 0;
  #top = 0;
  #problem: string | undefined;

  constructor(host: DialogHost, asker: Asker, all: SessionSummary[], isPartial: boolean) {
    [this.#host, this.#asker, this.#all, this.#rest] = [host, asker, all, isPartial ? "wanted" : undefined];
    this.#inPrompts = new Latest(
      async (text) => (text ? asker.ask("search_prompts", { text }) : []),
      () => this.#refresh(this.#shown[this.#index]),
    );
    this.#refresh();
  }

  get hints(): Hint[] {
    const { hints } = words;
    return [
      { key: "enter", label: hints.open },
      { key: "escape", label: hints.close },
      { key: "ctrl+d", label: hints.remove },
      { key: "ctrl+f", label: hints.filter },
      { key: "tab", label: hints.sort },
      ...(this.#shown.length > PAGE_SESSIONS ? [{ key: "pageDown", label: hints.page }] : []),
      { key: "shift+tab", label: hints.reverse },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = keyOf(stroke);
    const keys = this.#columns.map((column) => column.key);
    this.#problem = undefined;
    if (key === "escape" || key === "ctrl+c" || key === "f1") this.#host.close();
    else if (key === "enter") this.#open();
    else if (key === "ctrl+d") this.#delete();
    else if (key === "ctrl+f") this.#tickNext();
    else if (key === "up" || key === "down") this.scrollBy(stepsOf(key, 1));
    else if (isPageKey(key)) this.#turnPage(stepsOf(key, 1));
    else if (key === "tab") this.#sortBy(keys[(keys.indexOf(this.#order.key) + 1) % keys.length] ?? "usedMs");
    else if (key === "shift+tab") this.#sortBy(this.#order.key);
    else {
      const before = this.#search.value;
      if (stroke.type === "key") this.#search.press(stroke.name);
      else this.#search.insert(stroke.text.replace(/[\r\n]+/g, " "));
      if (this.#search.value === before) return true;
      this.#inPrompts.want(this.#search.value.trim());
      this.#refresh();
    }
    return true;
  }

  scrollBy(lines: number): void {
    this.#index = within(this.#index + lines, this.#shown.length);
  }

  render(width: number, height: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    if (this.#rest === "wanted") void this.#readRest();
    this.#columns = columnsFor(inner - 2);
    const heading = headingRow(this.#columns, this.#order, theme, (key) => this.#sortBy(key));
    const problem = this.#problem ? paragraph(this.#problem, inner, theme.fg.warning) : [];
    const head = stack({ rows: airIf(height >= 24) }, this.#searchRow(inner, theme), {
      rows: [...airIf(height >= 14), ...(height >= 8 ? [heading] : [])],
    });
    const room = height - 2 - head.rows.length - problem.length;
    const hidden = this.#matching - this.#shown.length;
    const total = [words.total(this.#shown.length), ...(hidden ? [words.hidden(hidden)] : [])].join(" · ");
    return screenBox(
      words.title,
      stack(head, { rows: [...padded(this.#rows(inner, room, theme), room), ...problem] }),
      width,
      theme,
      {
        bottomLeft: [span(this.#rest ? undo.loading : total, theme.fg.muted)],
        bottomRight: this.#pager(theme),
      },
    );
  }

  get #page(): number {
    return Math.floor(this.#index / PAGE_SESSIONS);
  }

  async #readRest(): Promise<void> {
    this.#rest = "reading";
    try {
      this.#all = (await this.#asker.ask("list_sessions", {})).filter(({ id }) => !this.#deleted.has(id));
    } catch (error) {
      this.#problem = reasonOf(error);
    }
    this.#rest = undefined;
    this.#refresh(this.#shown[this.#index]);
  }

  #refresh(chosen?: SessionSummary): void {
    const [text, inPrompts] = [this.#search.value, new Set(this.#inPrompts.value)];
    const matching = text.trim()
      ? this.#all.filter((each) => inPrompts.has(each.id) || mentions(each, text))
      : this.#all;
    this.#matching = matching.length;
    this.#shown = sorted(
      matching.filter(({ frontEnd }) => this.#ticked.has(frontEnd)),
      this.#order,
    );
    this.#index = Math.max(0, chosen ? this.#shown.findIndex(({ id }) => id === chosen.id) : 0);
    this.#host.redraw();
  }

  #sortBy(key: Order["key"]): void {
    this.#order = key === this.#order.key ? { key, isFalling: !this.#order.isFalling } : orderBy(key);
    this.#refresh();
  }

  #tick(frontEnd: FrontEnd): void {
    if (!this.#ticked.delete(frontEnd)) this.#ticked.add(frontEnd);
    this.#refresh();
  }

  /** Each alone in turn, with all of them after the first. */
  #tickNext(): void {
    const choices = FRONT_ENDS.map((each) => [each]).toSpliced(1, 0, FRONT_ENDS);
    const now = choices.findIndex(
      (choice) => choice.length === this.#ticked.size && choice.every((each) => this.#ticked.has(each)),
    );
    this.#ticked = new Set(choices[(now + 1) % choices.length]);
    this.#refresh();
  }

  #turnPage(by: number): void {
    [this.#index, this.#top] = [within((this.#page + by) * PAGE_SESSIONS, this.#shown.length), 0];
  }

  #open(): void {
    const { ui } = this.#host;
    const id = this.#shown[this.#index]?.id;
    const isOther = id !== ui.progress.session?.id;
    if (id && isOther && ui.progress.busy) this.#problem = words.busy;
    else if (id) {
      this.#host.close();
      if (isOther) confirmStopping(ui, () => ui.send({ type: "open_session", id }));
    }
  }

  #delete(): void {
    const doomed = this.#shown[this.#index];
    if (!doomed) return;
    const onDone = (problem?: string): void => {
      const next = this.#shown[this.#index + 1] ?? this.#shown[this.#index - 1];
      this.#problem = problem;
      if (!problem) this.#deleted.add(doomed.id);
      this.#all = this.#all.filter(({ id }) => !this.#deleted.has(id));
      this.#refresh(problem ? doomed : next);
    };
    this.#host.ui.open((host) => deleteQuestion(host, this.#asker, doomed, onDone), { private: true });
  }

  #searchRow(width: number, theme: Theme): Block {
    const boxes = FRONT_ENDS.flatMap((each) => {
      const isTicked = this.#ticked.has(each);
      const label = span(checkbox(words.frontEnds[each], isTicked), isTicked ? theme.fg.foreground : theme.fg.muted);
      return [gap(2), ...onClick([label], () => this.#tick(each))];
    });
    const beside = width - rowWidth(boxes) >= LEAST_SEARCH_WIDTH ? boxes : [];
    const options = { width: width - rowWidth(beside), placeholder: words.search, focus: (): void => {} };
    const { rows, caret } = promptLine(this.#search, theme, options);
    return {
      rows: [[...(rows[0] ?? []), ...beside], ...(beside.length ? [] : [boxes])],
      caret,
    };
  }

  #rows(width: number, height: number, theme: Theme): Row[] {
    if (!this.#shown.length) {
      const isSearching =
        this.#rest || (this.#search.value.trim() && !this.#inPrompts.value && !this.#inPrompts.problem);
      return [
        [gap(2), span(isSearching ? words.searching : this.#all.length ? words.noMatch : words.none, theme.fg.muted)],
      ];
    }
    const { env, progress } = this.#host.ui;
    const first = this.#page * PAGE_SESSIONS;
    const page = this.#shown.slice(first, first + PAGE_SESSIONS);
    this.#top = topFor(this.#top, this.#index - first, height, page.length);
    return page.slice(this.#top, this.#top + height).map((session, offset) => {
      const index = first + this.#top + offset;
      const cells = sessionCells(session, this.#columns, theme, {
        home: env.HOME,
        isOpen: session.id === progress.session?.id,
      });
      const click = (): void => (index === this.#index ? this.#open() : this.scrollBy(index - this.#index));
      return onClick(listRow(cells, width, index === this.#index, theme), click);
    });
  }

  #pager({ fg }: Theme): Row {
    const pages = Math.ceil(this.#shown.length / PAGE_SESSIONS);
    const arrow = (text: string, by: number): Row => onClick([span(text, fg.primary)], () => this.#turnPage(by));
    return pages > 1 ? [...arrow("‹ ", -1), span(words.page(this.#page + 1, pages), fg.muted), ...arrow(" ›", 1)] : [];
  }
}
