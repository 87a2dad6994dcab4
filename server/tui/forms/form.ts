import { type FormData, toForm } from "../../config/form-data.ts";
import type { Shape } from "../../config/shape.ts";
import { forms } from "../words/forms.ts";
import { action, type Choice, toggle } from "./controls.ts";
import { field, type Labels, labelOf } from "./field.ts";
import { type Control, divider, heading, type Line, note } from "./line.ts";
import type { Sheet } from "./sheet.ts";

/** How one key departs from what its shape would give. Each function is given the key's path, as in `a.0.b`. */
export interface Look {
  when?(path: string): boolean;
  label?: string;
  /** For a list that stands under a heading with others: its label is not a heading too. */
  isPart?: boolean;
  /** What blank stands for. */
  fallback?: string;
  choices?: Choice[];
  locked?: boolean;
  /** The height of prose. */
  rows?: number;
  /** More controls on its line. */
  beside?(path: string): Control[];
  /** More lines under it, such as a button and its outcome. */
  after?(path: string): Line[];
  /** Takes the place of its lines. */
  lines?(path: string): Line[];
  /** For a list: finds out what to add. The item is as it would be written in the file. */
  add?(append: (item: unknown) => void): void;
}

/** A part of a form. */
export interface Page {
  /** The keys that it shows, in order, with all within them that no page names. `#name` is a heading; blank, all the rest. */
  keys: string[];
  labels: Labels;
  /** By key, with `*` for a place in a list. */
  looks?: Record<string, Look>;
}

export const hidden: Look = { when: () => false };

const keyOf = (path: string): string => path.replace(/(?<=\.)\d+(?=\.|$)/g, "*");
const within = (path: string, key: string | number): string => (path ? `${path}.${key}` : `${key}`);

/** A file's content as lines of controls, which follow from its shape. */
export class Form {
  readonly #sheet: Sheet;
  readonly #shape: Shape;
  readonly #data: FormData;
  #claimed: string[] = [];
  #labels: Labels = {};
  #looks: Record<string, Look | undefined> = {};

  constructor(sheet: Sheet, shape: Shape, data: FormData) {
    [this.#sheet, this.#shape, this.#data] = [sheet, shape, data];
  }

  get(path: string): unknown {
    return path.split(".").reduce<unknown>((outer, key) => (outer as FormData | undefined)?.[key], this.#data);
  }

  text(path: string): string {
    return String(this.get(path) ?? "");
  }

  /** Blank is the same as unset. */
  set(path: string, value: unknown): void {
    const [, outer, key = ""] = /^(?:(.*)\.)?(.*)$/.exec(path) ?? [];
    ((outer ? this.get(outer) : this.#data) as FormData)[key] = value === "" ? undefined : value;
  }

  /** Takes on every page, shown or not, since each decides what the others leave out. */
  use(pages: Page[]): void {
    this.#claimed = pages.flatMap(({ keys }) => keys);
    this.#labels = Object.assign({}, ...pages.map(({ labels }) => labels));
    this.#looks = Object.assign({}, ...pages.map(({ looks }) => looks));
  }

  linesOf({ keys }: Page): Line[] {
    return keys.flatMap((key) => {
      if (key.startsWith("#")) return heading(labelOf(this.#labels, key));
      const shape = key ? key.split(".").reduce<Shape | undefined>(shapeWithin, this.#shape) : this.#shape;
      return shape ? this.#lines(key, shape) : [];
    });
  }

  /** The control that a fault's path points at, the key by which a page shows it, and its name for the user. */
  locate(path: string): { id: string; key: string; name: string } {
    let [shape, id, names]: [Shape | undefined, string, string[]] = [this.#shape, "", []];
    for (const part of path.split(".")) {
      if (shape?.type === "list" || shape?.type === "map") {
        const rows = (this.get(id) ?? []) as { name?: string }[];
        const index = /^\d+$/.test(part) ? Number(part) : rows.findIndex((row) => row.name?.trim() === part);
        if (index < 0) break;
        names = [forms.row(labelOf(this.#labels, keyOf(id)), index + 1), ...(/^\d+$/.test(part) ? [] : [part])];
        [id, shape] = [within(id, index), shape.type === "list" ? shape.item : undefined];
      } else if (shape) {
        [id, shape] = [within(id, part), shapeWithin(shape, part)];
        if (shape && shape.type !== "group") names.push(this.#label(id) || labelOf(this.#labels, keyOf(id)));
      }
    }
    const keys = this.#claimed.filter((key) => `${id}.`.startsWith(`${key}.`)).sort((a, b) => b.length - a.length);
    return { id, key: keys[0] ?? "", name: names.join(": ") || path };
  }

  #label(path: string): string {
    return this.#looks[keyOf(path)]?.label ?? labelOf(this.#labels, keyOf(path));
  }

  #lines(path: string, shape: Shape): Line[] {
    const look = this.#looks[keyOf(path)] ?? {};
    if (look.when?.(path) === false) return [];
    return [...(look.lines?.(path) ?? this.#usualLines(path, shape)), ...(look.after?.(path) ?? [])];
  }

  #usualLines(path: string, shape: Shape): Line[] {
    const label = this.#label(path);
    const title = !label ? [] : [this.#looks[keyOf(path)]?.isPart ? note(label, "muted") : heading(label)];
    if (shape.type === "group") {
      const lines = Object.entries(shape.fields).flatMap(([key, inner]) =>
        this.#claimed.includes(within(path, key)) ? [] : this.#lines(within(path, key), inner),
      );
      return lines.length && !keyOf(path).endsWith("*") ? [...title, ...lines] : lines;
    }
    if (shape.type === "list" && shape.item.type === "choice")
      return [...title, ...this.#checks(path, shape.item.choices)];
    if (shape.type === "list" || shape.type === "map") return [...title, ...this.#rows(path, shape)];
    const controls = this.#controls(path, shape);
    return shape.type === "prose" ? [...title, { controls }] : [{ label, controls }];
  }

  #controls(path: string, shape: Shape, name?: string): Control[] {
    const key = keyOf(path);
    const { fallback, choices, rows, locked, beside } = this.#looks[key] ?? {};
    const control = field(this.#sheet, {
      ...{ id: path, key, labels: this.#labels, shape, name, fallback, choices, rows },
      value: this.text(path),
      set: (value: string): void => this.set(path, value),
    });
    const about = this.#about(key);
    return [{ ...control, about, ...(locked && { locked }) }, ...(beside?.(path) ?? [])];
  }

  /** A row of a list has its list's. */
  #about(key: string): string | undefined {
    return (this.#labels[key] ?? this.#labels[key.replace(/\.\*(\.name|\.value)?$/, "")])?.[1];
  }

  #checks(path: string, choices: readonly string[]): Line[] {
    const chosen = (this.get(path) ?? []) as string[];
    return choices.map((choice) => {
      const set = (on: boolean): void =>
        this.set(path, on ? [...chosen, choice] : chosen.filter((each) => each !== choice));
      const [label = choice, about] = this.#labels[`${keyOf(path)}=${choice}`] ?? [];
      return { label, controls: [{ ...toggle(within(path, choice), chosen.includes(choice), set), about }] };
    });
  }

  #rows(path: string, shape: Extract<Shape, { type: "list" | "map" }>): Line[] {
    const key = keyOf(path);
    const items = (this.get(path) ?? []) as unknown[];
    const append = (item: unknown): void => {
      this.set(path, [...items, shape.type === "map" ? {} : toForm(shape.item, item)]);
      this.#sheet.focusOn(within(path, items.length));
    };
    const lines = items.flatMap((_, index): Line[] => {
      const at = within(path, index);
      const remove = (label: string): Control =>
        action(`remove ${at}`, label, () => {
          this.set(path, items.toSpliced(index, 1));
          this.#sheet.focusOn(`add ${path}`);
        });
      if (shape.type === "map") {
        const name = this.#controls(`${at}.name`, { type: "text", fallback: forms.name });
        const inner = shape.value.type === "choice" ? shape.value : { ...shape.value, fallback: forms.value };
        return [{ controls: [...name, ...this.#controls(`${at}.value`, inner, this.text(`${at}.name`)), remove("×")] }];
      }
      if (shape.item.type !== "group") return [{ controls: [...this.#controls(at, shape.item), remove("×")] }];
      return [...this.#lines(at, shape.item), { controls: [remove(forms.remove)] }, divider];
    });
    const add = (): void => (this.#looks[key]?.add ?? ((done): void => done(undefined)))(append);
    const label = this.#labels[`${key}+`]?.[0] ?? forms.add;
    return [...lines, { controls: [action(`add ${path}`, label, add, { role: "primary", about: this.#about(key) })] }];
  }
}

function shapeWithin(shape: Shape | undefined, key: string): Shape | undefined {
  return shape?.type === "group" ? shape.fields[key] : undefined;
}
