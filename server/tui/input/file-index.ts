import escapeRegExp from "escape-string-regexp";

const MOST_MATCHES = 50;
/** So few that one scan of them takes a small part of a millisecond. */
const SHELF_PATHS = 2048;
/** What a search may take of one frame. */
const SLICE_MS = 2;

/** Some of the paths, and their text in lower case with a line break before each. */
interface Shelf {
  all: string[];
  paths: string;
  names: string;
}

function shelve(all: string[]): Shelf {
  const text = (lines: string[]): string => `\n${lines.join("\n").toLowerCase()}\n`;
  return {
    all,
    paths: text(all),
    names: text(all.map((path) => path.slice(path.lastIndexOf("/", path.length - 2) + 1))),
  };
}

/** The ways to match, the best first. */
function patterns(query: string): { field: "names" | "paths"; pattern: RegExp; isLoose: boolean }[] {
  const letters = [...query].map(escapeRegExp);
  const whole = letters.join("");
  const loose = letters.map((letter) => `[^${letter}\n]*${letter}`).join("");
  const ways = [
    ["names", `\n${whole}(?=[./\n])`],
    ["paths", `\n${whole}`],
    ["names", `\n${whole}`],
    ["names", whole],
    ["paths", whole],
    ["paths", `\n${loose}`],
  ] as const;
  return ways
    .slice(query ? 0 : 1)
    .map((way) => ({ field: way[0], pattern: new RegExp(way[1], "gu"), isLoose: way === ways.at(-1) }));
}

/** Finds paths by a few of their letters. Equally good matches keep the order that they were given in. */
export class FileIndex {
  readonly #paths: string[];
  readonly #shelves: Shelf[] = [];
  #search: { query: string; found: Set<string>; steps: Iterator<void>; done?: boolean } | undefined;

  /** A folder's path ends in `/`. None holds a line break. */
  constructor(paths: string[]) {
    this.#paths = paths;
  }

  /** Unless `settled`, it stops in time for the frame and goes on at the next call. Later matches only ever follow. */
  find(query: string, settled: boolean): { paths: string[]; done: boolean } {
    if (this.#search?.query !== query) {
      const found = new Set<string>();
      this.#search = { query, found, steps: this.#scan(query.toLowerCase(), found) };
    }
    const search = this.#search;
    const untilMs = performance.now() + SLICE_MS;
    while (!search.done && (settled || performance.now() < untilMs)) search.done = search.steps.next().done;
    return { paths: [...search.found], done: search.done === true };
  }

  *#scan(query: string, found: Set<string>): Generator<void> {
    // One plain scan spares most shelves all but the last pattern.
    const holdsWhole = new Map<Shelf, boolean>();
    for (const { field, pattern, isLoose } of patterns(query)) {
      for (let start = 0; start < this.#paths.length; start += SHELF_PATHS) {
        const shelf = this.#shelves[start / SHELF_PATHS] ?? shelve(this.#paths.slice(start, start + SHELF_PATHS));
        this.#shelves[start / SHELF_PATHS] = shelf;
        if (!holdsWhole.has(shelf)) holdsWhole.set(shelf, shelf.paths.includes(query));
        const text = isLoose || holdsWhole.get(shelf) ? shelf[field] : "";
        let [line, lineEnd] = [-1, 0];
        for (const { index } of text.matchAll(pattern)) {
          for (; lineEnd >= 0 && lineEnd <= index; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
          const path = shelf.all[line];
          // A folder that has been typed in full is asked for what is in it.
          if (path && !(path.endsWith("/") && path.toLowerCase() === query)) found.add(path);
          if (found.size >= MOST_MATCHES) return;
        }
        yield;
      }
    }
  }
}
