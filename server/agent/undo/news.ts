import { shortPath } from "../../tools/files/target.ts";

const MAX_NAMED = 50;

/** The files that have changed since the previous prompt. */
export class News {
  /** Whether our own tools alone changed each. */
  readonly #paths = new Map<string, boolean>();

  add(path: string, isOurs: boolean): void {
    this.#paths.set(path, isOurs && this.#paths.get(path) !== false);
  }

  forget(path: string): void {
    this.#paths.delete(path);
  }

  /** What to tell the model, once. What it does not know already comes first. */
  take(cwd: string): string[] {
    const all = [...this.#paths].sort((a, b) => Number(a[1]) - Number(b[1]));
    this.#paths.clear();
    const list = (heading: string, ours: boolean): string[] => {
      const paths = all.slice(0, MAX_NAMED).filter(([, isOurs]) => isOurs === ours);
      // Quoted and escaped, since a file's name can hold any text.
      const names = paths.map(([path]) => JSON.stringify(shortPath(path, cwd)).replaceAll("<", "\\u003c"));
      return names.length ? [`${heading}: ${names.join(", ")}`] : [];
    };
    const lines = [
      "Files changed since the previous prompt.",
      ...list("By someone else or by a command (read them again before you rely on them)", false),
      ...list("By your calls", true),
      ...(all.length > MAX_NAMED ? [`And ${all.length - MAX_NAMED} more.`] : []),
    ];
    return all.length ? [lines.join("\n")] : [];
  }
}
