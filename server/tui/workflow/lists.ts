import { dateOf } from "../../agent/library/summary.ts";
import { fromHome } from "../../base/tilde.ts";
import type { WorkflowEvent } from "../../workflows/protocol.ts";
import { cell, listRow } from "../dialogs/sessions/parts.ts";
import type { Row } from "../screen/frame.ts";
import { widthOf } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { airIf, gap, onClick, padded, paragraph, span } from "../views/pieces.ts";
import { stepsOf, topFor, within } from "../views/scroll.ts";
import { builtIn } from "../words/built-in.ts";
import { inBrief } from "../words/problems.ts";
import { workflow as words } from "../words/workflow.ts";
import { outcomeMark } from "./marks.ts";

export type Listed = WorkflowEvent & { type: "listed" };
export type Sessions = (WorkflowEvent & { type: "sessions" })["sessions"];

export interface Listing {
  above: Row[];
  count: number;
  /** Two cells narrower than the list. */
  row(index: number): Row;
  below: Row[];
}

/** A list with one row chosen. */
export class List {
  index = 0;
  #top = 0;
  #count = 0;
  #rows = 1;

  /** False for a key that does not move in it. */
  press(key: string): boolean {
    const steps = { home: -this.#count, end: this.#count }[key] ?? stepsOf(key, this.#rows);
    if (steps) this.scrollBy(steps);
    return steps !== 0;
  }

  scrollBy(steps: number): void {
    this.index = within(this.index + steps, this.#count);
  }

  render({ above, count, row, below }: Listing, width: number, height: number, theme: Theme, open: () => void): Row[] {
    const air = airIf(height >= 12);
    const head = above.length ? [...air, ...above, ...air] : air;
    const foot = below.length ? [...air, ...below] : [];
    [this.#count, this.#rows] = [count, Math.max(Math.min(3, count), height - head.length - foot.length)];
    this.index = within(this.index, count);
    this.#top = topFor(this.#top, this.index, this.#rows, count);
    const rows = Array.from({ length: Math.min(this.#rows, count) }, (_, offset) => {
      const index = this.#top + offset;
      return onClick(listRow(row(index), width, index === this.index, theme), () => {
        this.index = index;
        open();
      });
    });
    return padded([...head, ...rows, ...foot], height);
  }
}

const indented = (text: string, width: number, style: Theme["bold"]): Row[] =>
  paragraph(text, width - 2, style).map((row) => [gap(2), ...row]);

export function workflowListing(
  { workflows, skipped }: Omit<Listed, "type">,
  width: number,
  { fg, bold }: Theme,
): Listing {
  const idCells =
    Math.min(
      Math.floor(width / 3),
      workflows.reduce((most, { id }) => Math.max(most, widthOf(id)), 0),
    ) + 2;
  const titleCells = Math.min(48, width - idCells - 12);
  return {
    above: indented(words.list.about, width, fg.muted),
    count: workflows.length,
    row(index): Row {
      const { id, title, origin } = workflows[index] as Listed["workflows"][number];
      const name = cell(builtIn.say(title ?? "") || words.list.untitled, titleCells, title ? fg.foreground : fg.faint);
      return [cell(id, idCells - 2, bold), gap(2), name, gap(2), span(words.origins[origin], fg.faint)];
    },
    below: [
      ...skipped.flatMap((problem) => indented(inBrief(problem), width, fg.warning)),
      ...indented(words.list.own, width, fg.faint),
    ],
  };
}

export function sessionListing(
  sessions: Sessions,
  width: number,
  { fg, bold }: Theme,
  home: string | undefined,
): Listing {
  const placeCells = width >= 80 ? Math.min(48, Math.floor(width / 4)) : 0;
  const titleCells = Math.min(48, width - 35 - placeCells);
  return {
    above: sessions.length ? [] : indented(words.list.noSessions, width, fg.muted),
    count: sessions.length,
    row(index): Row {
      const { title, cwd, usedMs, runs } = sessions[index] as Sessions[number];
      const [mark, role] = outcomeMark(runs.at(-1)?.outcome, "●");
      return [
        ...[
          span(`${mark} `, fg[role]),
          cell(builtIn.say(title), titleCells, bold),
          gap(2),
          cell(words.list.runs(runs.length), 11, fg.muted),
        ],
        ...[span(dateOf(usedMs), fg.muted), gap(2), cell(fromHome(cwd, home), placeCells, fg.faint, "start")],
      ];
    },
    below: [],
  };
}
