import { type Colours, nearestIndex } from "../base/colours.ts";
import type { Hex, Palette, Role, Style, Theme } from "./theme.ts";

export type ThemeName = "icode" | "light";

const palettes: Record<ThemeName, Palette> = {
  icode: {
    background: "#12161c",
    surface: "#1b212a",
    userMessage: "#1f2a35",
    selection: "#2f4a63",
    border: "#364150",
    foreground: "#d9dfe7",
    muted: "#9aa6b5",
    faint: "#7d8a9a",
    primary: "#62d0c0",
    secondary: "#86b4f5",
    accent: "#cfa6f0",
    success: "#8fd18a",
    warning: "#ecc174",
    error: "#f48b87",
    addedLine: "#16301f",
    removedLine: "#3b1d22",
    addedWord: "#24593a",
    removedWord: "#70303a",
  },
  light: {
    background: "#fbfaf7",
    surface: "#f0eee8",
    userMessage: "#e6efed",
    selection: "#c3ddf2",
    border: "#c4c3bb",
    foreground: "#252b33",
    muted: "#535d69",
    faint: "#636c77",
    primary: "#0a7268",
    secondary: "#235fb8",
    accent: "#8043b3",
    success: "#26722e",
    warning: "#8f5a00",
    error: "#b9302e",
    addedLine: "#dcf2dc",
    removedLine: "#fbe1de",
    addedWord: "#aee3b4",
    removedWord: "#f5bab4",
  },
};

export function isThemeName(name: string): name is ThemeName {
  return Object.hasOwn(palettes, name);
}

/** The parameters that follow 38 or 48 in an SGR code. */
function colourCode(role: Role, hex: Hex, colours: Colours): string {
  const rgb = [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
  if (colours === "true") return `2;${rgb.join(";")}`;
  return `5;${nearestIndex(rgb, /^(added|removed)/.test(role))}`;
}

function style(on: string, off: string): Style {
  const open = `\x1b[${on}m`;
  const close = `\x1b[${off}m`;
  // An inner style of the same kind ends by handing back to this one.
  return (text: string): string => open + text.replaceAll(close, open) + close;
}

export function createTheme(name: ThemeName, colours: Colours = "true"): Theme {
  const palette = palettes[name];
  const styles = (on: number, off: string): Record<Role, Style> => {
    const entries = (Object.entries(palette) as [Role, Hex][]).map(([role, hex]) => [
      role,
      colours === "none" ? (text: string): string => text : style(`${on};${colourCode(role, hex, colours)}`, off),
    ]);
    return Object.fromEntries(entries);
  };
  const bg = styles(48, "49");
  const inverse = style("7", "27");
  // Without colour, a selection and changed words still have to show.
  if (colours === "none")
    Object.assign(bg, { selection: inverse, addedWord: style("4", "24"), removedWord: style("4", "24") });
  return {
    name,
    dark: name !== "light",
    palette,
    fg: styles(38, "39"),
    bg,
    bold: style("1", "22"),
    italic: style("3", "23"),
    underline: style("4", "24"),
    strike: style("9", "29"),
    inverse,
  };
}
