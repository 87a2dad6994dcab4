import type { Piece, Row } from "../screen/frame.ts";
import type { Hex, Theme } from "../theme.ts";
import { gap, span } from "../views/pieces.ts";
import type { Pet } from "./pet.ts";
import { sprites } from "./sprites.ts";

export const PICTURE_CELLS = 16;
const DARK: Hex = "#2b2438";
const CHEEK: Hex = "#f27f98";

export type Eyes = "open" | "smiling" | "shut";

/** A cell holds two pixels, one above the other. */
function cell(upper: Hex | undefined, lower: Hex | undefined, { paint }: Theme): Piece {
  if (!paint) {
    // A silhouette, with holes for the face.
    const isSolid = (colour: Hex | undefined): number => Number(colour !== undefined && colour !== DARK);
    return span(" ▄▀█".charAt(2 * isSolid(upper) + isSolid(lower)));
  }
  if (upper && lower) return span(upper === lower ? " " : "▄", paint(lower, "fg"), paint(upper, "bg"));
  const only = upper ?? lower;
  return only ? span(upper ? "▀" : "▄", paint(only, "fg")) : gap(1);
}

export function picture({ species, shiny }: Pet, eyes: Eyes, theme: Theme): Row[] {
  const sprite = sprites[species];
  const [b, s, l, a] = shiny ? sprite.shiny : sprite.coat;
  const inks: Record<string, Hex> = { b, s, l, a, c: CHEEK, k: DARK, E: DARK, e: DARK };
  const lid = { open: "", smiling: "e", shut: "E" }[eyes];
  const pixels = sprite.half
    .trim()
    .split(/\s+/)
    .map((line) => {
      // A lid is the colour of the face around it.
      const half = [...line].map((letter, x) => inks[letter === lid ? line.charAt(x - 1) : letter]);
      return [...half, ...half.toReversed()];
    });
  return pixels.flatMap((upper, y) =>
    y % 2 ? [] : [upper.map((colour, x) => cell(colour, pixels[y + 1]?.[x], theme))],
  );
}
