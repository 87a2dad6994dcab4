import type { Design, Role } from "../theme.ts";

/** A theme file's own colours, in the order that the editor lists them. */
export const FIELDS = [
  ...["primary", "secondary", "accent", "success", "warning", "error"],
  ...["background", "surface", "panel", "foreground"],
] as const;

/** The keys under `variables`, and what each one colours. */
export const VARIABLES = {
  "text-muted": "muted",
  "text-faint": "faint",
  "border-color": "border",
  "user-message-background": "userMessage",
  "markdown-block-background": "code",
  "overlay-background": "overlay",
  "input-selection-background": "selection",
  "block-cursor-background": "cursor",
  "tool-group-title-color": "toolGroup",
  scrollbar: "scrollbar",
  "footer-background": "footer",
  "footer-foreground": "footerText",
  "footer-key-foreground": "footerKey",
  "diff-added-background": "addedLine",
  "diff-added-word-background": "addedWord",
  "diff-removed-background": "removedLine",
  "diff-removed-word-background": "removedWord",
} as const satisfies Record<string, Role>;

export type Field = (typeof FIELDS)[number];
export type Variable = keyof typeof VARIABLES;
export type ColourKey = Field | Variable;

export const COLOUR_KEYS: ColourKey[] = [...FIELDS, ...(Object.keys(VARIABLES) as Variable[])];

/** What a theme file says, with its colours as they were written. */
export interface Source {
  dark?: boolean;
  ansi?: boolean;
  colours: Partial<Record<ColourKey, string>>;
}

/** One of the user's themes. */
export interface OwnTheme extends Design {
  path: string;
  /** The file, as it was read. */
  text: string;
  source: Source;
}

export function isVariable(key: string): key is Variable {
  return Object.hasOwn(VARIABLES, key);
}

export function roleOf(key: ColourKey): Role {
  return isVariable(key) ? VARIABLES[key] : key === "panel" ? "userMessage" : key;
}
