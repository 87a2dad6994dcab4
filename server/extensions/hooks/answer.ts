import * as z from "zod";
import { parseJson } from "../../base/json.ts";
import { IcodeError } from "../../base/problem.ts";
import { type HookEvent, isGate } from "./schema.ts";

const text = z.string().nullish();
const answerSchema = z.object({
  action: z.string().trim().toLowerCase().nullish(),
  reason: text,
  args_override: z.record(z.string(), z.unknown()).nullish(),
  system_reminder: text,
  extra_context: text,
  result_override: text,
});
/** What a hook wrote to its result file. */
export type Answer = z.infer<typeof answerSchema>;

export function parseAnswer(written: string, event: HookEvent): Answer {
  if (!written.trim()) return {};
  const given = parseJson(written);
  const { data, error } = answerSchema.safeParse(given);
  if (error) {
    const key = error.issues[0]?.path[0];
    const why = key
      ? `wrote a result whose ${String(key)} is of the wrong type`
      : "wrote a result that is not a JSON object";
    throw new IcodeError("hook_failed", why);
  }
  // It may be a misspelt `action`, or another program's way to say no, and must not pass for an empty result.
  const unknown = Object.keys(Object(given)).find((key) => !Object.hasOwn(answerSchema.shape, key));
  if (unknown !== undefined && (!data.action || data.action === "modify"))
    throw new IcodeError("hook_failed", `wrote a result with the unknown key ${JSON.stringify(unknown.slice(0, 40))}`);
  if (!isGate(event)) return { ...data, action: undefined };
  const actions = ["allow", "warn", "block", "ask", ...(event === "before_tool_call" ? ["modify"] : [])];
  if (actions.includes(data.action ?? "allow")) return data;
  throw new IcodeError("hook_failed", `gave an action that is none of ${actions.join(", ")}`);
}
