import * as z from "zod";
import type { Wrong } from "./phrases.ts";
import type { Kind } from "./setting-kinds.ts";
import type { Shape } from "./shape.ts";

/** A value that is read as in the settings file. */
export function as<Value>({ parse, expected, shape }: Kind<Value>): z.ZodType<Value> {
  return z
    .unknown()
    .transform((typed, context) => {
      const value = parse(String(typed).trim());
      if (value === undefined)
        context.issues.push({ code: "custom", input: typed, message: `must be ${expected}` satisfies Wrong });
      return value ?? z.NEVER;
    })
    .meta({ shape });
}

export const line: z.ZodString = z.string("must be text" satisfies Wrong).trim();

/** One item may stand alone. */
export const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess(
    (value) => (typeof value === "string" ? [value] : value),
    z.array(item, "must be a list" satisfies Wrong),
  );

export const group = <Fields extends z.ZodRawShape>(fields: Fields): z.ZodObject<Fields, z.core.$strict> =>
  z.strictObject(fields, "must hold lines of the form `key: value`" satisfies Wrong);

/** Text of any length, or a list of its lines. */
export const prose: z.ZodType<string> = list(z.string("must be text" satisfies Wrong))
  .transform((lines) => lines.join("\n").trim())
  .meta({ shape: { type: "prose", widen: (value: unknown): string => [value].flat().join("\n") } satisfies Shape });
