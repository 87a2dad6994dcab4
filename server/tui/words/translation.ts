export type Translation = readonly [english: object, translated: object];

/** Pairs a catalogue with its translation. The compiler refuses one with a gap, or with a word too many. */
export function translation<Words extends object>(english: Words, translated: NoInfer<Words>): Translation {
  return [english, translated];
}

/** The English twin of a phrasebook. */
export const asItIs = (english: string): string => english;
