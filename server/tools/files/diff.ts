import { type StructuredPatch, structuredPatch } from "diff";
import { letKeysIn, pauses } from "../../base/paced.ts";
import { cutLine } from "../cap.ts";
import type { DiffView } from "../result.ts";
import { sharedEnds, splitLines } from "./endings.ts";

const CONTEXT_LINES = 3;
const MAX_SHOWN_LINES = 2000;
const MAX_LINE_CHARS = 2000;
// Finding the smallest diff takes quadratic time. Past this, the changed region is shown as replaced whole.
const MAX_SEARCH_MS = 200;
// A region of more lines than this is searched in steps, between which the rest of the program runs.
const MAX_LINES_AT_ONCE = 200;

/** An undefined `before` is a new file. */
export async function diffView(path: string, before: string | undefined, after: string): Promise<DiffView> {
  const view: DiffView = {
    kind: "diff",
    path,
    created: before === undefined,
    added: 0,
    removed: 0,
    hunks: [],
    omitted: 0,
  };
  let room = MAX_SHOWN_LINES;
  for (const { oldStart, newStart, lines: all } of await hunksBetween(before ?? "", after)) {
    // A line that starts with a backslash is the note that a file lacks its last newline.
    const lines = all.filter((line) => !line.startsWith("\\"));
    view.added += lines.filter((line) => line.startsWith("+")).length;
    view.removed += lines.filter((line) => line.startsWith("-")).length;
    const shown = lines.slice(0, room).map((line) => cutLine(line.replace(/\r?\n?$/, ""), MAX_LINE_CHARS));
    if (shown.length > 0) view.hunks.push({ oldStart, newStart, lines: shown });
    view.omitted += lines.length - shown.length;
    room -= shown.length;
  }
  return view;
}

async function hunksBetween(before: string, after: string): Promise<DiffView["hunks"]> {
  const pause = pauses();
  const [old, fresh] = [splitLines(before), splitLines(after)];
  const { head, tail } = sharedEnds(old, fresh);
  const skipped = Math.max(0, head - CONTEXT_LINES);
  const region = (lines: string[]): string => lines.slice(skipped, lines.length - tail + CONTEXT_LINES).join("");
  const texts = ["", "", region(old), region(fresh), undefined, undefined] as const;
  const options = { context: CONTEXT_LINES, timeout: MAX_SEARCH_MS };
  const isSmall = old.length + fresh.length - 2 * (head + tail) <= MAX_LINES_AT_ONCE;
  // The search's first step reads every line.
  await (isSmall ? pause() : letKeysIn());
  const patch = isSmall
    ? structuredPatch(...texts, options)
    : await new Promise<StructuredPatch | undefined>((callback) => structuredPatch(...texts, { ...options, callback }));
  await pause();
  if (patch) {
    return patch.hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart: oldStart + skipped,
      newStart: newStart + skipped,
      lines,
    }));
  }
  const changed = (sign: string, lines: string[]): string[] =>
    lines.slice(head, lines.length - tail).map((line) => sign + line);
  return [{ oldStart: head + 1, newStart: head + 1, lines: changed("-", old).concat(changed("+", fresh)) }];
}
