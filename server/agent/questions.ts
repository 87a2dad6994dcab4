import { type Problem, toProblem } from "../base/problem.ts";
import type { Host } from "./host.ts";
import type { Emit, Questions } from "./protocol.ts";

/** Commands that only ask, from a table of what each is `given` and what its `answer` is. */
export type Question<Table extends Record<keyof Table, { given: object }>> = {
  [Type in keyof Table]: { type: Type; ticket: number } & Table[Type]["given"];
}[keyof Table];

/** Each question gets one, with its ticket. */
export type AnswerEvent = { type: "answer"; ticket: number; value?: unknown; problem?: Problem };

/** Never rejects. A handler that returns this holds up the commands after it. */
export function answer<Value>(emit: Emit, ticket: number, work: () => Value | Promise<Value>): Promise<void> {
  return Promise.resolve()
    .then(work)
    .then(
      (value) => emit({ type: "answer", ticket, value }),
      (error) => emit({ type: "answer", ticket, problem: toProblem(error) }),
    );
}

type AnswerTo<Asked extends Question<Questions>> = Questions[Asked["type"]]["answer"];

/** The handler of a question that holds up no other command, however long it takes. */
export function answering<Asked extends Question<Questions>>(
  work: (question: Asked, host: Host) => AnswerTo<Asked> | Promise<AnswerTo<Asked>>,
): (question: Asked, host: Host) => void {
  return (question, host) => void answer(host.emit, question.ticket, () => work(question, host));
}
