import { type Colours, nearestIndex } from "../base/colours.ts";
import type { Colour, Design, Hex, Palette, Role, Style, Theme } from "./theme.ts";
import { type BuiltInName, builtIn } from "./themes/built-in.ts";

const HUES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
/** In the order of the terminal's palette. */
export const ANSI_NAMES: string[] = ["ansi_", "ansi_bright_"].flatMap((start) => HUES.map((hue) => start + hue));
const TINT_DEPTHS: Partial<Record<Role, number>> = { addedLine: 1, removedLine: 1, addedWord: 2, removedWord: 2 };
const GREYS = { first: 232, last: 255 };

export function isHex(colour: Colour): colour is Hex {
  return colour.startsWith("#");
}

export function channelsOf(hex: Hex): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}

/**
 * The nearest of 256 colours to a faint tint is a grey, or of another hue. So a diff's are built from the channels that
 * lead in them, `depth` steps of the colour cube away from black or white.
 */
function tintIndex(rgb: number[], depth: number): number {
  const [least, most] = [Math.min(...rgb), Math.max(...rgb)];
  const [led, other] = most + least < 255 ? [depth, 0] : [5, 5 - depth];
  return 16 + rgb.reduce((index, channel) => index * 6 + (channel >= least + 0.7 * (most - least) ? led : other), 0);
}

/** The parameters that follow 38 or 48 in an SGR code. Empty for the terminal's default, and where there is no colour. */
function colourCode(colour: Colour, colours: Colours, tintDepth?: number): string {
  if (colours === "none" || colour === "ansi_default") return "";
  if (!isHex(colour)) return `5;${ANSI_NAMES.indexOf(colour)}`;
  const rgb = channelsOf(colour);
  if (colours === "true") return `2;${rgb.join(";")}`;
  const isGrey = rgb.every((channel) => channel === rgb[0]);
  return `5;${tintDepth && !isGrey ? tintIndex(rgb, tintDepth) : nearestIndex(rgb)}`;
}

function style(on: string, off: string): Style {
  const open = `\x1b[${on}m`;
  const close = `\x1b[${off}m`;
  // An inner style of the same kind ends by handing back to this one.
  return (text: string): string => open + (text.includes("\x1b") ? text.replaceAll(close, open) : text) + close;
}

function painter(code: string, layer: "fg" | "bg"): Style {
  const digit = layer === "fg" ? 3 : 4;
  return code ? style(`${digit}8;${code}`, `${digit}9`) : (text: string): string => text;
}

function mapValues<From, To>(record: Record<Role, From>, change: (value: From, role: Role) => To): Record<Role, To> {
  const entries = (Object.entries(record) as [Role, From][]).map(([role, value]) => [role, change(value, role)]);
  return Object.fromEntries(entries);
}

export function paletteOf({ colours }: Design): Palette {
  const { background, surface, foreground, muted, faint } = colours;
  return {
    ...{ overlay: background, code: surface, toolGroup: muted, scrollbar: faint, cursor: foreground },
    ...{ footer: background, footerText: faint, footerKey: muted },
    ...colours,
  };
}

export function createTheme(from: BuiltInName | Design, colours: Colours = "true", terminalIsDark = true): Theme {
  const design: Design = typeof from === "string" ? builtIn[from] : from;
  const { name, dark = terminalIsDark } = design;
  const palette = paletteOf(design);
  const codes = mapValues(palette, (colour, role) => colourCode(colour, colours, TINT_DEPTHS[role]));
  // The chosen row of a list lies on the surface, and among 256 colours both tend to round to one grey.
  const grey = Number(/^5;(\d+)$/.exec(codes.userMessage)?.[1]) + (dark ? 1 : -1);
  if (codes.userMessage === codes.surface && grey >= GREYS.first && grey <= GREYS.last) codes.userMessage = `5;${grey}`;
  const bg = mapValues(codes, (code) => painter(code, "bg"));
  const [inverse, underline] = [style("7", "27"), style("4", "24")];
  // Where colour cannot set them apart, a selection and changed words still have to show.
  if (codes.selection === codes.background) bg.selection = inverse;
  if (codes.addedWord === codes.addedLine) bg.addedWord = underline;
  if (codes.removedWord === codes.removedLine) bg.removedWord = underline;
  const fg = mapValues(codes, (code) => painter(code, "fg"));
  // No colour of a terminal's palette is sure to be both quiet and readable, but its own dim text is.
  if (colours !== "none" && palette.faint === "ansi_default") fg.faint = style("2", "22");
  const paint: Theme["paint"] = (colour, layer) => painter(colourCode(colour, colours), layer);
  return {
    ...{ name, dark, palette, fg, bg, inverse, underline },
    paint: colours === "none" ? undefined : paint,
    bold: style("1", "22"),
    italic: style("3", "23"),
    dim: style("2", "22"),
    strike: style("9", "29"),
  };
}
