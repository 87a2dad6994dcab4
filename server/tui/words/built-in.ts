import type { Question } from "../../tools/events.ts";
import { asItIs } from "./translation.ts";

/** What icode's own agents, tools and workflows say of themselves. Models read the English, and a user's edit shows as written. */
export const builtIn = {
  say: asItIs,
  /** A fork's title is stored with an English suffix. */
  title: asItIs,
};

/** A built-in workflow's question. Any other stays as it was written. */
export function inOwnWords(asked: Question): Question {
  const { say } = builtIn;
  const question = say(asked.question);
  if (question === asked.question) return asked;
  const options = asked.options.map(({ label, description }) => ({
    label: say(label),
    description: description && say(description),
  }));
  return { ...asked, header: asked.header && say(asked.header), question, options };
}

/** The answers with the labels that the workflow gave, since its code reads them. */
export function asAsked(answers: string[][], questions: Question[]): string[][] {
  return questions.map((asked, at) => {
    const shown = inOwnWords(asked).options;
    return (answers[at] ?? []).map(
      (answer) => asked.options[shown.findIndex(({ label }) => label === answer)]?.label ?? answer,
    );
  });
}
