import type * as z from "zod";

/** What a config file may hold, as far as a reader or a form needs to know. */
export type Shape = {
  /** What leaving it out means. */
  fallback?: unknown;
  /** Turns a short way of writing it into the full one. */
  widen?(value: unknown): unknown;
} & (
  | { type: "text" | "prose" | "number" | "flag" | "json" }
  | { type: "choice"; choices: readonly string[] }
  | { type: "list"; item: Shape }
  | { type: "map"; value: Shape }
  | { type: "group"; fields: Record<string, Shape> }
);

/** Reads a schema's shape off it. One that hides its shape in a transform says it with `.meta({ shape })`. */
export function shapeOf(schema: z.core.$ZodType): Shape {
  const told = (schema as z.ZodType).meta()?.shape;
  if (told) return told as Shape;
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "nullable":
    case "prefault":
      return shapeOf(def.innerType);
    case "default":
      return { ...shapeOf(def.innerType), fallback: def.defaultValue };
    case "pipe": {
      const [first, second] = [def.in, def.out].map((side) => (side as z.core.$ZodTypes)._zod.def);
      if (second?.type === "transform") return shapeOf(def.in);
      return { ...shapeOf(def.out), ...(first?.type === "transform" && { widen: first.transform as Shape["widen"] }) };
    }
    case "object":
      return {
        type: "group",
        fields: Object.fromEntries(Object.entries(def.shape).map(([key, field]) => [key, shapeOf(field)])),
      };
    case "array":
      return { type: "list", item: shapeOf(def.element) };
    case "record":
      return { type: "map", value: shapeOf(def.valueType) };
    case "enum":
      return { type: "choice", choices: Object.values(def.entries).map(String) };
    case "boolean":
      return { type: "flag" };
    case "unknown":
      return { type: "json" };
    default:
      return { type: "text" };
  }
}
