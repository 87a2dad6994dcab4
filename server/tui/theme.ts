/** A colour as `#rrggbb`. */
export type Hex = `#${string}`;

/** Or one of the terminal's own, as in `ansi_red` and `ansi_default`. */
export type Colour = Hex | `ansi_${string}`;

/** The colours that a theme is made of. */
export interface BaseColours {
  background: Colour;
  /** Raised areas: buttons, lists of suggestions, diffs. */
  surface: Colour;
  userMessage: Colour;
  selection: Colour;
  border: Colour;
  foreground: Colour;
  /** Secondary text. */
  muted: Colour;
  /** Hints, line numbers and rules. */
  faint: Colour;
  primary: Colour;
  secondary: Colour;
  accent: Colour;
  success: Colour;
  warning: Colour;
  error: Colour;
  addedLine: Colour;
  removedLine: Colour;
  /** The words that changed within such a line. */
  addedWord: Colour;
  removedWord: Colour;
}

/** Colours by the job that they do. Those added here are each the same as one of the others, unless a theme sets them. */
export interface Palette extends BaseColours {
  /** Behind dialogs. */
  overlay: Colour;
  /** Behind code blocks. */
  code: Colour;
  footer: Colour;
  footerText: Colour;
  footerKey: Colour;
  toolGroup: Colour;
  scrollbar: Colour;
  cursor: Colour;
}

/** A theme before it is fitted to a terminal. */
export interface Design {
  name: string;
  /** Unset: as the terminal is. */
  dark?: boolean;
  colours: BaseColours & Partial<Palette>;
}

export type Role = keyof Palette;

/** Wraps text in SGR codes. Styles nest: each closes only what it opened. */
export type Style = (text: string) => string;

/** Text with no style gets `foreground` on `background` from the screen. */
export interface Theme {
  name: string;
  dark: boolean;
  palette: Palette;
  fg: Record<Role, Style>;
  bg: Record<Role, Style>;
  /** For pictures and swatches. Unset where there is no colour. */
  paint?(colour: Colour, layer: "fg" | "bg"): Style;
  bold: Style;
  dim: Style;
  italic: Style;
  underline: Style;
  strike: Style;
  inverse: Style;
}
