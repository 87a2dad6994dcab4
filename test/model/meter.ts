import { hash } from "node:crypto";
import { countItem } from "./tokens.ts";

// Services cache nothing shorter.
const MIN_CACHED_TOKENS = 1024;
const MARKER = /,"cache_control":\{[^{}]*\}/g;

export const digest = (text: string): string => hash("sha1", text);

/** A name for each prefix of a prompt, cache markers aside. */
export function prefixNames(model: unknown, parts: readonly unknown[]): string[] {
  let name = String(model);
  return parts.map((part) => {
    name = digest(name + JSON.stringify(part).replace(MARKER, ""));
    return name;
  });
}

export interface Reading {
  input: number;
  cached: number;
  /** Whether the prompt before this one is its prefix. */
  extendsLast: boolean;
  /** Puts it in the cache. */
  cache(): void;
}

/** Counts prompts, and remembers their prefixes as a service's cache does. */
export class Meter {
  readonly #tokens = new Map<string, number>();
  readonly #cached = new Set<string>();
  #last = "";

  read(parts: readonly unknown[], names: readonly string[], scale: number): Reading {
    let [input, cached] = [0, 0];
    for (const [index, name] of names.entries()) {
      input = this.#tokens.get(name) ?? input + countItem(parts[index]);
      this.#tokens.set(name, input);
      if (input >= MIN_CACHED_TOKENS && this.#cached.has(name)) cached = input;
    }
    const extendsLast = names.includes(this.#last);
    this.#last = names.at(-1) ?? "";
    const cache = (): void => {
      for (const name of names) this.#cached.add(name);
    };
    return { input: Math.ceil(input * scale), cached: Math.ceil(cached * scale), extendsLast, cache };
  }
}
