import { colord, extend } from "colord";
import a11y from "colord/plugins/a11y";
import names from "colord/plugins/names";
import type { Colour, Hex } from "../theme.ts";
import { ANSI_NAMES, channelsOf, isHex } from "../themes.ts";

extend([a11y, names]);

/** WCAG's least contrast for text. */
export const READABLE = 4.5;
const STEP = 0.04;

/** `share` of `top`, over `ground`. The terminal's own colours are unknown, so with one the larger share wins. */
export function blend(top: Colour, ground: Colour, share: number): Colour {
  if (!isHex(top) || !isHex(ground)) return share >= 0.5 ? top : ground;
  const under = channelsOf(ground);
  const [r = 0, g = 0, b = 0] = channelsOf(top).map((value, at) => value * share + (under[at] ?? 0) * (1 - share));
  return colord({ r, g, b }).toHex() as Hex;
}

/** Undefined if it is not a colour. What is see-through is laid over `ground`. */
export function parseColour(text: string, ground: Colour): Colour | undefined {
  if (text === "ansi_default" || ANSI_NAMES.includes(text)) return text as Colour;
  const parsed = colord(text);
  return parsed.isValid() ? blend(parsed.alpha(1).toHex() as Hex, ground, parsed.alpha()) : undefined;
}

export function contrast(ink: Colour, paper: Colour): number {
  return isHex(ink) && isHex(paper) ? colord(ink).contrast(paper) : Number.POSITIVE_INFINITY;
}

export function isDark(colour: Hex): boolean {
  return contrast("#ffffff", colour) > contrast("#000000", colour);
}

export function inverse(colour: Colour): Colour {
  return isHex(colour) ? (colord(colour).invert().toHex() as Hex) : "ansi_default";
}

/** `ink`, made just as much lighter or darker as it takes to be read on each of `papers`. */
export function legible(ink: Colour, papers: [Colour, ...Colour[]]): Colour {
  const [first] = papers;
  if (!isHex(first)) return ink;
  let shade = ink;
  for (let by = STEP; by <= 1 && papers.some((paper) => contrast(shade, paper) < READABLE); by += STEP) {
    shade = colord(ink)
      .lighten(isDark(first) ? by : -by)
      .toHex() as Hex;
  }
  return shade;
}

export interface Hsl {
  h: number;
  s: number;
  l: number;
}

export function toHsl(colour: Hex): Hsl {
  return colord(colour).toHsl();
}

export function fromHsl(hsl: Hsl): Hex {
  return colord(hsl).toHex() as Hex;
}
