/** The texts that a phrase stands for. Its `{0}`, `{1}` and so on, in that order, may be anything. */
export type Filled<Phrase extends string> = Phrase extends `${infer Before}{${number}}${infer After}`
  ? `${Before}${string}${Filled<After>}`
  : Phrase;

const HOLE = /\{(\d)\}/g;
/** A phrase may fill a hole in another. The bound keeps the cost linear, whatever the text. */
const MAX_DEPTH = 3;

/** Translates text that arrives in English, from the core, a log or the server. Any other stays as it is. */
export function phrasebook(phrases: Record<string, string>): (english: string) => string {
  // Of two phrases that fit, the one that spells out more is meant.
  const known = Object.entries(phrases)
    .map(([english, translated]) => ({ words: english.split(/\{\d\}/), translated }))
    .sort((a, b) => b.words.join("").length - a.words.join("").length);
  function translate(text: string, depth: number): string {
    for (const { words, translated } of depth < MAX_DEPTH ? known : []) {
      const values = valuesBetween(words, text);
      if (values) return translated.replace(HOLE, (_, at) => translate(values[at] ?? "", depth + 1));
    }
    return text;
  }
  return (english) => translate(english, 0);
}

function valuesBetween([first = "", ...rest]: string[], text: string): string[] | undefined {
  if (!text.startsWith(first)) return undefined;
  const values: string[] = [];
  let from = first.length;
  for (const [index, word] of rest.entries()) {
    const at = index === rest.length - 1 ? text.length - word.length : text.indexOf(word, from);
    if (at < from || !text.startsWith(word, at)) return undefined;
    values.push(text.slice(from, at));
    from = at + word.length;
  }
  return from === text.length ? values : undefined;
}
