import type { Row } from "./frame.ts";

/** The text of the pieces that start within the first `width` cells, and that of the rest. */
function halves(row: Row, width: number): { left: string; right: string } {
  let [left, right, x] = ["", "", 0];
  for (const piece of row) {
    if (x < width) left += piece.text;
    else right += piece.text;
    x += piece.width;
  }
  return { left, right };
}

/** By how many rows to move `before` up, so that the least of `rows` is left to write. Past `width`, text stays put. */
export function bestShift(before: (Row | undefined)[], rows: Row[], width: number): number {
  const was = before.map((row) => row && halves(row, width));
  const now = rows.map((row) => halves(row, width));
  const saving = (shift: number): number =>
    now.reduce((sum, { left, right }, y) => {
      const old = was[y + shift];
      return sum + (left === old?.left ? left.length : 0) + (right === old?.right ? right.length : 0);
    }, 0);
  // Each changed row nominates the shift that would bring its text from where it was.
  const places = new Map(was.map((old, y) => [old?.left, y]));
  const shifts = new Set(now.map(({ left }, y) => (left === was[y]?.left ? 0 : (places.get(left) ?? y) - y)));
  let best = { shift: 0, saved: saving(0) };
  for (const shift of shifts) {
    const saved = saving(shift);
    if (saved > best.saved) best = { shift, saved };
  }
  return best.shift;
}
