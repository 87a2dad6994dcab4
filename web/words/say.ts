import type { chinese } from "./chinese.ts";

/** The page's text, in English. The compiler refuses any that has no translation. */
export type Phrase = keyof typeof chinese;

/** A phrase in the reader's language, with `{0}` and `{1}` filled in. */
export function say(phrase: Phrase, ...values: (string | number)[]): string {
  return (window.icode.phrases?.[phrase] ?? phrase).replace(/\{(\d)\}/g, (_, at) => `${values[at]}`);
}

/** The server's words, in the reader's language. */
export function relay(english: string): string {
  return window.icode.relay?.(english) ?? english;
}
