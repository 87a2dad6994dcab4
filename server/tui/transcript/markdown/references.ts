import type { Links } from "marked";

/** Stricter than the rules about the address, since a line like `[error]: timeout` is more likely meant to be read. */
const DEFINITION = /^ {0,3}\[([^[\]^][^[\]]*)\]:[ \t]*<?([^\s<>]*[/.#][^\s<>]*)>?(?:[ \t]+["'(].*["')])?[ \t]*$/;

const labelOf = (text: string): string => text.toLowerCase().replace(/\s+/g, " ");

/** The addresses of the links that a text writes as `[words][label]`. */
export class References {
  readonly links: Links = Object.create(null);
  #mentions: Map<string, number> | undefined;

  /** Takes a line of the whole `text` that defines a label. One that nothing uses is left to be shown. */
  define(line: string, text: string): boolean {
    const [, written, href] = DEFINITION.exec(line) ?? [];
    if (!written || !href) return false;
    if (!this.#mentions) {
      const mentions = new Map<string, number>();
      for (const [, label = ""] of text.matchAll(/\[([^[\]]+)\](?!\()/g))
        mentions.set(labelOf(label), (mentions.get(labelOf(label)) ?? 0) + 1);
      this.#mentions = mentions;
    }
    const label = labelOf(written);
    if ((this.#mentions.get(label) ?? 0) < 2 || this.links[label]) return false;
    this.links[label] = { href, title: undefined };
    return true;
  }
}
