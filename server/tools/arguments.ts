import * as z from "zod";
import { isRecord, parseJson } from "../base/json.ts";
import { errorText, IcodeError } from "../base/problem.ts";
import type { ToolCall } from "../models/conversation.ts";
import type { ToolSpec } from "../models/model.ts";
import type { Tool } from "./tool.ts";

/** A string that the operating system can take as a path or an argument. */
export const systemString = z.string().refine((text) => !text.includes("\0"), "must not hold a NUL character");

/** Models often quote their numbers. */
export function wholeNumber(min: number): z.ZodType<number> {
  return z.coerce.number().int().min(min);
}

export function toSpec({ name, description, input, parameters: ready }: Tool): ToolSpec {
  if (ready) return { name, description, parameters: ready };
  const { $schema, ...parameters } = z.toJSONSchema(input, {
    io: "input",
    override: ({ jsonSchema }): void => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return { name, description, parameters };
}

/** Some models send `null` for an argument that they mean to leave out, and no text when there are no arguments. */
export function decodeArguments(json: string): unknown {
  return JSON.parse(json.trim() || "{}", (_key, value: unknown) => value ?? undefined);
}

/** Unchecked, and empty if they are not an object. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  const value = parseJson(call.arguments.trim());
  return isRecord(value) ? value : {};
}

export function parseArguments(tool: Tool, json: string): unknown {
  const refuse = (fault: string): never => {
    const schema = JSON.stringify(toSpec(tool).parameters);
    throw new IcodeError("bad_arguments", `${fault}\nCall ${tool.name} again with one JSON object that fits ${schema}`);
  };
  let value: unknown;
  try {
    value = tool.parameters ? JSON.parse(json.trim() || "{}") : decodeArguments(json);
  } catch (error) {
    refuse(`The arguments are not valid JSON: ${errorText(error)}`);
  }
  const parsed = tool.input.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
  return refuse(`The arguments are wrong. ${faults.join(". ")}.`);
}
