/** A colour as `#rrggbb`. */
export type Hex = `#${string}`;

/** Colours by the job that they do. */
export interface Palette {
  background: Hex;
  /** Raised areas: the input, dialogs, code blocks. */
  surface: Hex;
  userMessage: Hex;
  selection: Hex;
  border: Hex;
  foreground: Hex;
  /** Secondary text. */
  muted: Hex;
  /** Hints, line numbers and rules. */
  faint: Hex;
  primary: Hex;
  secondary: Hex;
  accent: Hex;
  success: Hex;
  warning: Hex;
  error: Hex;
  addedLine: Hex;
  removedLine: Hex;
  /** The words that changed within such a line. */
  addedWord: Hex;
  removedWord: Hex;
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
  bold: Style;
  italic: Style;
  underline: Style;
  strike: Style;
  inverse: Style;
}
