import { isDeepStrictEqual } from "node:util";
import { isRecord, parseJson } from "../base/json.ts";
import { ConfigFault, sameName } from "./config-file.ts";
import { flag } from "./setting-kinds.ts";
import type { Shape } from "./shape.ts";

/** A file's content while it is edited: every scalar is text, and a map is a list of `{ name, value }`. */
export type FormData = Record<string, unknown>;

export function toForm(shape: Shape, written: unknown): unknown {
  if (written === undefined && shape.type !== "group") {
    return shape.type === "list" && shape.fallback ? toForm(shape, shape.fallback) : undefined;
  }
  const value = written !== undefined && shape.widen ? shape.widen(written) : written;
  const record = isRecord(value) ? value : {};
  switch (shape.type) {
    case "group":
      return Object.fromEntries(Object.entries(shape.fields).map(([key, field]) => [key, toForm(field, record[key])]));
    case "list":
      return Array.isArray(value) ? value.map((item) => toForm(shape.item, item)) : undefined;
    case "map":
      return Object.entries(record).map(([name, each]) => ({ name, value: toForm(shape.value, each) }));
    case "json":
      // Text that spells a number or a flag needs its quotes. Text that spells an object is read as that object.
      return typeof value === "string" && !/^(number|boolean)$/.test(typeof parseJson(value)) && value !== "null"
        ? value
        : JSON.stringify(value);
    case "choice":
      return shape.choices.find((choice) => sameName(choice, String(value))) ?? String(value);
    default:
      return typeof value === "object" ? JSON.stringify(value) : String(value);
  }
}

/** What the file should say: nothing that is blank or a default. Throws a `ConfigFault`, which starts with a path. */
export function fromForm(shape: Shape, typed: unknown, path = ""): unknown {
  const value = convert(shape, typed, path);
  return isDeepStrictEqual(value, shape.fallback) ? undefined : value;
}

function convert(shape: Shape, typed: unknown, path: string): unknown {
  if (typed === undefined) return undefined;
  const recordOf = (entries: [string, unknown][]): FormData | undefined => {
    const kept = entries.filter(([, value]) => value !== undefined);
    return kept.length ? Object.fromEntries(kept) : undefined;
  };
  if (shape.type === "group") {
    const fields = Object.entries(shape.fields);
    return recordOf(fields.map(([key, field]) => [key, fromForm(field, (typed as FormData)[key], `${path}${key}.`)]));
  }
  if (shape.type === "list") {
    return (typed as unknown[]).flatMap((item, index) => convert(shape.item, item, `${path}${index}.`) ?? []);
  }
  if (shape.type === "map") {
    const names = new Set<string>();
    const rows = (typed as { name?: string; value?: unknown }[]).map((row, index): [string, unknown] => {
      const [name, value] = [row.name?.trim() ?? "", convert(shape.value, row.value, `${path}${index}.value.`)];
      if (name && names.has(name)) throw new ConfigFault(`${path}${index}.name is there twice. Remove one`);
      if (!name && value !== undefined) throw new ConfigFault(`${path}${index}.name needs a name`);
      if (name && value === undefined) throw new ConfigFault(`${path}${index}.value needs a value`);
      names.add(name);
      return [name, value];
    });
    return recordOf(rows);
  }
  const text = String(typed).trim();
  if (!text) return undefined;
  if (shape.type === "flag") return flag.parse(text) ?? text;
  if (shape.type === "number") return /^\d[\d,_]*(\.\d+)?$/.test(text) ? numberIn(text) : text;
  const parsed = shape.type === "json" ? parseJson(text) : undefined;
  return parsed === undefined ? text : parsed;
}

/** A comma only ever groups thousands: `1,5` is not fifteen. */
function numberIn(text: string): number | string {
  const number = Number(text.replace(/[,_](?=\d{3}(\D|$))/g, ""));
  return Number.isNaN(number) ? text : number;
}
