import * as z from "zod";
import { IcodeError } from "../base/problem.ts";
import { described } from "./phrases.ts";
import { todoSchema } from "./result.ts";
import { defineTool, harmless, type Outcome } from "./tool.ts";

const MAX_TODOS = 100;

export const todoWrite = defineTool({
  name: "todo_write",
  kind: "todo",
  description: described(
    "Replace the to-do list that the user sees.",
    "Use it for work of three or more steps. Keep one item in_progress, and mark each completed as soon as it is.",
  ),
  input: z.strictObject({ todos: z.array(todoSchema).max(MAX_TODOS) }),
  labelledBy: () => "",
  plan: ({ todos }) =>
    harmless(todos.map(({ content }) => content).join("\n"), async ({ siblings }): Promise<Outcome> => {
      if (siblings.filter(({ name }) => name === "todo_write").length > 1) {
        const advice = "Each call replaces the whole list, so send one that holds every item.";
        throw new IcodeError(
          "two_lists",
          `The list is unchanged: this reply called todo_write more than once. ${advice}`,
        );
      }
      const done = todos.filter(({ status }) => status === "completed").length;
      return { text: `Saved: ${done} of ${todos.length} completed.`, view: { kind: "todos", todos } };
    }),
});
