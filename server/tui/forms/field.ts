import { flag } from "../../config/setting-kinds.ts";
import type { Shape } from "../../config/shape.ts";
import { forms } from "../words/forms.ts";
import { settings } from "../words/settings.ts";
import { type Choice, toggle } from "./controls.ts";
import type { Control } from "./line.ts";
import type { Sheet } from "./sheet.ts";
import { namesCredential } from "./veil.ts";

const NUMBER_CELLS = 14;
const PROSE_ROWS = 5;

/** By key, with `*` for a place in a list: a label, and perhaps a sentence about it. `key=value` names a choice. */
export type Labels = Record<string, string[] | undefined>;

export interface FieldSpec {
  id: string;
  /** Its key among the labels. */
  key: string;
  labels: Labels;
  shape: Shape;
  /** Blank: the default. */
  value: string;
  set(value: string): void;
  /** What blank stands for, if not the shape's default. */
  fallback?: string;
  /** Makes a choice of any field. */
  choices?: Choice[];
  /** What the file calls it, if not the end of its key. */
  name?: string;
  rows?: number;
}

/** A key that nobody has found words for is still fit to show. */
export function labelOf(labels: Labels, key: string): string {
  const spelt = key.replace(/^.*\./, "").replaceAll("_", " ");
  return labels[key]?.[0] ?? spelt.charAt(0).toUpperCase() + spelt.slice(1);
}

/** For the choices that many fields share. */
function usualLabel(choice: string): string {
  return { on: forms.on, off: forms.off, auto: settings.automatic }[choice] ?? choice;
}

/** The control that suits a single value of this shape. */
export function field(sheet: Sheet, spec: FieldSpec): Control {
  const { id, key, labels, shape, value, set, fallback = String(shape.fallback ?? "") } = spec;
  const choices =
    spec.choices ??
    (shape.type === "choice" && [
      ...(fallback ? [] : [{ value: "", label: forms.unset }]),
      ...shape.choices.map((each) => ({ value: each, label: labels[`${key}=${each}`]?.[0] ?? usualLabel(each) })),
    ]);
  if (choices) return sheet.chooser(id, labelOf(labels, key), choices, value || fallback, set);
  if (shape.type === "flag") {
    return toggle(id, flag.parse(value || fallback) ?? false, (on) => set(String(on) === fallback ? "" : String(on)));
  }
  const text = sheet.texts.control(id, {
    ...{ value, set, placeholder: fallback },
    isCredential: shape.type !== "number" && namesCredential(spec.name ?? key.replace(/^.*\./, "")),
    rows: shape.type === "prose" ? (spec.rows ?? PROSE_ROWS) : undefined,
  });
  return shape.type === "number" ? { ...text, cells: NUMBER_CELLS } : text;
}
