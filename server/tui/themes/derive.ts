import type { Colour, Design } from "../theme.ts";
import { isHex } from "../themes.ts";
import { themes } from "../words/themes.ts";
import { blend, contrast, inverse, isDark, legible, parseColour } from "./colour.ts";
import { COLOUR_KEYS, type ColourKey, type Field, isVariable, type Source, VARIABLES } from "./source.ts";

const GROUNDS = {
  dark: { background: "#121212", surface: "#1e1e1e" },
  light: { background: "#efefef", surface: "#f5f5f5" },
  ansi: { background: "ansi_default", surface: "ansi_default" },
} as const;
/** A colour with less contrast than this cannot have been meant for that background. */
const LOST = 3;
const MAX_VALUE_LENGTH = 100;

/** The message completes "KEY …". */
export class ColourFault extends Error {
  readonly key: ColourKey;

  constructor(key: ColourKey, message: string) {
    super(`${key} ${message}`);
    this.key = key;
  }
}

/** One colour of a source, if it is set. `fields` are what `$name` may stand for. */
function read(source: Source, key: ColourKey, ground: Colour, fields: object = {}): Colour | undefined {
  const text = source.colours[key]?.trim().toLowerCase();
  if (!text) return undefined;
  const [, name = "", percent = "100"] =
    (text.length <= MAX_VALUE_LENGTH && /^(.*?)(?:\s+(\d+(?:\.\d+)?)%)?$/.exec(text)) || [];
  const isReference = name.startsWith("$") && Object.hasOwn(fields, name.slice(1));
  const colour: Colour | undefined = isReference ? Reflect.get(fields, name.slice(1)) : parseColour(name, ground);
  if (!colour) throw new ColourFault(key, themes.faults.notColour);
  if (Number(percent) > 100) throw new ColourFault(key, themes.faults.opacity);
  if (!isHex(colour) && !source.ansi) throw new ColourFault(key, themes.faults.needsAnsi);
  return blend(colour, ground, Number(percent) / 100);
}

function fieldsOf(source: Source): { fields: Record<Field, Colour>; dark: boolean | undefined } {
  const usual = GROUNDS[source.ansi ? "ansi" : source.dark === false ? "light" : "dark"];
  const chosen = read(source, "background", usual.background);
  const background = chosen ?? usual.background;
  const dark = source.dark ?? (isHex(background) ? isDark(background) : undefined);
  const given = (key: Field): Colour | undefined => read(source, key, background);
  const surface = given("surface") ?? (source.ansi ? background : GROUNDS[dark ? "dark" : "light"].surface);
  // Whoever names no background has not seen their colours on ours.
  const ink = (key: Field): Colour | undefined => {
    const colour = given(key);
    return colour && !chosen && contrast(colour, background) < LOST ? legible(colour, [background, surface]) : colour;
  };
  const primary = ink("primary");
  if (!primary) throw new ColourFault("primary", themes.faults.missing);
  const secondary = ink("secondary") ?? primary;
  const fields = {
    ...{ primary, secondary, background, surface },
    ...{ accent: ink("accent") ?? primary, warning: ink("warning") ?? primary },
    ...{ error: ink("error") ?? secondary, success: ink("success") ?? secondary },
    foreground: ink("foreground") ?? legible(inverse(background), [background]),
    panel: given("panel") ?? blend(primary, surface, 0.1),
  };
  return { fields, dark };
}

/** All of a theme's colours, from however few its source gives. Throws a `ColourFault`. */
export function derive(name: string, source: Source): Design {
  const { fields, dark } = fieldsOf(source);
  const { panel, ...base } = fields;
  const { background, surface, foreground, primary } = base;
  const tint = (colour: Colour, share: number): Colour => blend(colour, background, share);
  const quiet = (share: number): Colour => legible(tint(foreground, share), [background, surface]);
  // Added and removed lines must differ even where success and error do not.
  const [added, removed] = base.success === base.error ? (["#3fb950", "#f85149"] as const) : [base.success, base.error];
  const isKnown = isHex(background) && isHex(foreground);
  const colours: Design["colours"] = {
    ...base,
    muted: quiet(0.72),
    faint: isKnown ? quiet(0.56) : "ansi_default",
    border: isKnown ? tint(blend(primary, foreground, 0.3), 0.25) : "ansi_bright_black",
    userMessage: panel,
    selection: tint(primary, 0.3),
    ...{ addedLine: tint(added, 0.14), addedWord: tint(added, 0.32) },
    ...{ removedLine: tint(removed, 0.14), removedWord: tint(removed, 0.32) },
  };
  for (const key of COLOUR_KEYS.filter(isVariable)) {
    const colour = read(source, key, background, fields);
    if (colour) colours[VARIABLES[key]] = colour;
  }
  return { name, dark, colours };
}
