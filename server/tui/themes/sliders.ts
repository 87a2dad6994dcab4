import type { Row } from "../screen/frame.ts";
import { widthOf } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { gap, span } from "../views/pieces.ts";
import { themes } from "../words/themes.ts";
import { fromHsl, type Hsl, isDark } from "./colour.ts";

export const PARTS = ["h", "s", "l"] as const;
export type Part = (typeof PARTS)[number];

const RANGES: Record<Part, { most: number; step: number }> = {
  h: { most: 359, step: 6 },
  s: { most: 100, step: 4 },
  l: { most: 100, step: 2 },
};

export function nudged(hsl: Hsl, part: Part, steps: number): Hsl {
  const { most, step } = RANGES[part];
  return { ...hsl, [part]: Math.max(0, Math.min(most, hsl[part] + steps * step)) };
}

/** A strip each for hue, saturation and lightness, in the colours that a click on it would give. */
export function sliders(
  hsl: Hsl,
  { width, theme, focus }: { width: number; theme: Theme; focus: Part | undefined },
  set: (hsl: Hsl, part: Part) => void,
): Row[] {
  const column = Math.max(...PARTS.map((part) => widthOf(themes.parts[part]))) + 2;
  const cells = Math.max(2, width - column - 4);
  return PARTS.map((part) => {
    const { most } = RANGES[part];
    const knob = Math.round((hsl[part] / most) * (cells - 1));
    const strip = Array.from({ length: cells }, (_, x) => {
      const there = { ...hsl, [part]: Math.round((x * most) / (cells - 1)) };
      const colour = fromHsl(there);
      const { paint } = theme;
      const cell = paint
        ? span(x === knob ? "●" : " ", paint(isDark(colour) ? "#ffffff" : "#000000", "fg"), paint(colour, "bg"))
        : span(x === knob ? "●" : "─");
      return { ...cell, click: (): void => set(there, part) };
    });
    const label = span(themes.parts[part], theme.fg[part === focus ? "primary" : "muted"]);
    return [
      span(part === focus ? "› " : "  ", theme.fg.primary, theme.bold),
      label,
      gap(column - label.width),
      ...strip,
    ];
  });
}
