import type { Entry } from "../../sessions/entries.ts";
import type { Todo } from "../../tools/result.ts";

/** The to-do list, if the entry sets it. */
export function todosIn(entry: Entry): Todo[] | undefined {
  if (entry.type === "compaction") return entry.facts.todos;
  return entry.type === "tool_result" && entry.result.view?.kind === "todos" ? entry.result.view.todos : undefined;
}
