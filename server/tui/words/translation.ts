export type Translation = readonly [english: object, translated: object];

/** Pairs a catalogue with its translation. The compiler refuses one with a gap, or with a word too many. */
export function translation<Words extends object>(english: Words, translated: NoInfer<Words>): Translation {
  return [english, translated];
}

/** Translates the core's common phrases, which reach the interface in English. Any other stays as it is. */
export function phrasebook(phrases: [english: RegExp, translated: string][]): (english: string) => string {
  return (english) => {
    const known = phrases.find(([pattern]) => pattern.test(english));
    return known ? english.replace(...known) : english;
  };
}
