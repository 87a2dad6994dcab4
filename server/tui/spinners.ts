export interface Spinner {
  marks: string;
  tickMs: number;
}

export const QUICK: Spinner = { marks: "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏", tickMs: 100 };
/** For a tab's title, and beside text that is moving itself: a flicker there draws the eye for nothing. */
export const CALM: Spinner = { marks: "◐◓◑◒", tickMs: 1000 };

export function markAt({ marks, tickMs }: Spinner, nowMs: number): string {
  return marks.charAt(Math.floor(nowMs / tickMs) % marks.length);
}
