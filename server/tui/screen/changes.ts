import { samePen } from "./pen.ts";
import type { Run } from "./runs.ts";

/** Cells to write: those between two columns, of a run that starts at `x`. */
export interface Change {
  run: Run;
  x: number;
  y: number;
  from: number;
  to: number;
  /** Until it is written, they show nothing. */
  isOverBlanks: boolean;
}

/** What turns row `y` from `before` into `runs`. Unless `isExact`, a blank is only its background. */
export function findChanges(y: number, runs: Run[], before: Run[], isExact: boolean): Change[] {
  const changes: Change[] = [];
  // A terminal may draw a doubtful cluster wider than we think, so nothing to the right of one can be trusted.
  let isTrusted = true;
  let x = 0;
  let index = 0;
  let oldX = 0;
  for (const run of runs) {
    const end = x + run.width;
    let from = isTrusted ? end : x;
    let to = isTrusted ? x : end;
    let isOverBlanks: boolean = isTrusted;
    while (isTrusted && oldX < end) {
      const old = before[index];
      const oldEnd = old ? oldX + old.width : Number.POSITIVE_INFINITY;
      let first = Math.max(x, oldX);
      let last = Math.min(end, oldEnd);
      if (old === run && oldX === x) first = last;
      else if (old?.kind === run.kind && looksAlike(run, old, isExact)) {
        if (run.kind === "narrow") {
          while (first < last && run.text[first - x] === old.text[first - oldX]) first++;
          while (first < last && run.text[last - 1 - x] === old.text[last - 1 - oldX]) last--;
        } else if (run.kind === "blank" || (oldX === x && run.text === old.text)) first = last;
      }
      if (first < last) {
        isTrusted = old?.kind !== "doubtful" && run.kind !== "doubtful";
        isOverBlanks &&= isTrusted && old?.kind === "blank";
        from = Math.min(from, first);
        to = isTrusted ? last : end;
      }
      if (oldEnd > end) break;
      oldX = oldEnd;
      index++;
    }
    // A cluster is written whole.
    if (from < to && run.kind !== "blank" && run.kind !== "narrow") [from, to] = [x, end];
    if (from < to) changes.push({ run, x, y, from, to, isOverBlanks });
    x = end;
  }
  return changes;
}

/** Changes of colour are most of a frame's bytes. */
function looksAlike(run: Run, old: Run, isExact: boolean): boolean {
  return run.kind === "blank" && !isExact ? run.pen.bg === old.pen.bg : samePen(run.pen, old.pen);
}
