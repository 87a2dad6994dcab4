import { type Problem, toProblem } from "../base/problem.ts";
import type { Emit } from "./protocol.ts";

/** Commands that only ask, from a table of what each is `given` and what its `answer` is. */
export type Question<Table extends Record<keyof Table, { given: object }>> = {
  [Type in keyof Table]: { type: Type; ticket: number } & Table[Type]["given"];
}[keyof Table];

/** Each question gets one, with its ticket. */
export type AnswerEvent = { type: "answer"; ticket: number; value?: unknown; problem?: Problem };

/** Never rejects. A handler that does not wait for it holds up no other command. */
export function answer<Value>(emit: Emit, ticket: number, work: () => Value | Promise<Value>): Promise<void> {
  return Promise.resolve()
    .then(work)
    .then(
      (value) => emit({ type: "answer", ticket, value }),
      (error) => emit({ type: "answer", ticket, problem: toProblem(error) }),
    );
}
