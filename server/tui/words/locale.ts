import type { Env } from "../../base/home.ts";
import type { Settings } from "../../config/settings.ts";

export type Locale = "en" | "zh-Hans";

let current: Locale = "en";

export function locale(): Locale {
  return current;
}

/**
 * Puts a language's words into the catalogues, in place. So code may hold on to a catalogue or a group within one, but
 * reads each word only when it draws it. Resolves with whether anything changed.
 */
export async function useLocale(wanted: Settings["ui.locale"], env: Env): Promise<boolean> {
  const system = /^zh(?![_-](tw|hk|mo|hant))/i.test(env.LC_ALL || env.LC_MESSAGES || env.LANG || "") ? "zh-Hans" : "en";
  const next = wanted === "system" ? system : wanted;
  if (next === current) return false;
  current = next;
  for (const [english, other] of (await import("./chinese.ts")).translations) swap(english, other);
  return true;
}

/** With two languages, changing is trading places. */
function swap(a: object, b: object): void {
  for (const [key, word] of Object.entries(a)) {
    const other = Reflect.get(b, key);
    if (word === other) continue;
    if (typeof word === "object" && !Array.isArray(word)) swap(word, other);
    else {
      Reflect.set(a, key, other);
      Reflect.set(b, key, word);
    }
  }
}
