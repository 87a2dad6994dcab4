import type { ElicitationPropertySchema, ElicitationSchema } from "@agentclientprotocol/sdk";
import * as z from "zod";
import type { Question } from "../tools/events.ts";

const accepted = z.object({
  action: z.literal("accept"),
  content: z.record(z.string(), z.union([z.string(), z.array(z.string())]).catch([])),
});

/** `ask_user`'s questions as a form: for each, its options if it has any, and a field for the user's own words. */
export function formOf(questions: Question[]): ElicitationSchema {
  const fields = questions.flatMap(({ question: title, options, multi_select }, index) => {
    const choices = options.map(({ label, description }) => ({ const: label, title: label, description }));
    const choice: ElicitationPropertySchema = multi_select
      ? { type: "array", title, items: { anyOf: choices } }
      : { type: "string", title, oneOf: choices };
    const own = [`answer_${index + 1}`, { type: "string", title: choices.length ? "In your own words" : title }];
    return choices.length ? [[`choice_${index + 1}`, choice], own] : [own];
  });
  return { type: "object", properties: Object.fromEntries(fields) };
}

/** Undefined unless the user filled it in. */
export function answersIn(response: unknown, questions: Question[]): string[][] | undefined {
  const { content } = accepted.safeParse(response).data ?? {};
  const said = (key: string): string[] => [content?.[key] ?? []].flat().filter((text) => text.trim());
  return content && questions.map((_, index) => [...said(`choice_${index + 1}`), ...said(`answer_${index + 1}`)]);
}
