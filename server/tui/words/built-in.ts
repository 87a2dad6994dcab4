import type { Question } from "../../tools/events.ts";
import { asItIs } from "./translation.ts";

/** What icode's own agents, tools and workflows say of themselves. Models read the English, and a user's edit shows as written. */
export const builtIn = { say: asItIs };

/** A built-in workflow's question. The labels stay, since its code reads the answer. */
export function inOwnWords(asked: Question): Question {
  const { say } = builtIn;
  const options = asked.options.map((each) => ({ ...each, description: each.description && say(each.description) }));
  return { ...asked, question: say(asked.question), options };
}
