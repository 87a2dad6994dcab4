import { isRecord } from "../../base/json.ts";
import type { Question } from "../../tools/events.ts";
import type { Answer } from "../api.d.ts";

const MAX_QUESTIONS = 5;
const MAX_OPTIONS = 8;
const MAX_TEXT_LENGTH = 100_000;

function text(given: unknown, what: string): string {
  if (typeof given === "string" && given.trim() && given.length <= MAX_TEXT_LENGTH) return given;
  throw new TypeError(`ask() needs ${what} to be text, of up to ${MAX_TEXT_LENGTH} characters.`);
}

/** What `ask` was given, as the dialog takes it. */
export function toQuestions(given: unknown): Question[] {
  const list: unknown[] = Array.isArray(given) ? given : [given];
  if (!list.length || list.length > MAX_QUESTIONS) throw new RangeError(`ask() takes 1 to ${MAX_QUESTIONS} questions.`);
  return list.map((item) => {
    const { question, header, options = [], multiSelect } = isRecord(item) ? item : { question: item };
    if (!Array.isArray(options) || options.length > MAX_OPTIONS)
      throw new RangeError(`ask() takes a list of up to ${MAX_OPTIONS} options.`);
    return {
      question: text(question, "a question"),
      header: header ? text(header, "a header") : undefined,
      options: options.map((option: unknown) => {
        const { label, description } = isRecord(option) ? option : { label: option };
        return {
          label: text(label, "an option"),
          description: description ? text(description, "a description") : undefined,
        };
      }),
      multi_select: Boolean(multiSelect),
    };
  });
}

/** `said` holds the labels that were picked, and any text that was typed. */
export function toAnswer({ options }: Question, said: string[] = []): Answer {
  const selected = options.map(({ label }) => label).filter((label) => said.includes(label));
  const typed = said.filter((each) => !selected.includes(each)).join("\n");
  return { selected, text: typed, answered: said.length > 0, choice: selected[0] ?? null };
}
