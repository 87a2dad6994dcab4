import { join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../../../base/files.ts";
import { attempt } from "../../../base/problem.ts";
import { readStored } from "../../../base/stored.ts";

const notesSchema = z.object({
  version: z.literal(1),
  root: z.string(),
  storedFiles: z.number(),
  storedBytes: z.number(),
  firstBytes: z.number(),
  modes: z.array(z.tuple([z.string(), z.number()])),
  fresh: z.array(z.tuple([z.string(), z.string()])),
  uncopied: z.array(z.tuple([z.string(), z.tuple([z.string(), z.enum(["large", "unreadable"])])])),
});

/** What git's index cannot say about a snapshot. Paths start at `root`. */
export class Notes {
  readonly root: string;
  /** All that went into the store, and the part of it that the first snapshot took. */
  storedFiles = 0;
  storedBytes = 0;
  firstBytes = 0;
  /** Git knows only 644 and 755, and no mode of a folder. Those are listed with a `/` after them. */
  modes: Map<string, number> = new Map();
  /** Stamps of the files that had only just changed. Git compares whole seconds, and would miss a second change. */
  fresh: Map<string, string> = new Map();
  /** The stamp of each file that is not in the store, and why it is not. */
  uncopied: Map<string, [stamp: string, why: "large" | "unreadable"]> = new Map();

  constructor(root: string) {
    this.root = root;
  }

  /** Undefined if they are missing or damaged. */
  static load(folder: string): Notes | undefined {
    const saved = notesSchema.safeParse(attempt(() => readStored(join(folder, "notes.json"), 1))).data;
    if (!saved) return undefined;
    const { root, storedFiles, storedBytes, firstBytes, modes, fresh, uncopied } = saved;
    const maps = { modes: new Map(modes), fresh: new Map(fresh), uncopied: new Map(uncopied) };
    return Object.assign(new Notes(root), { storedFiles, storedBytes, firstBytes, ...maps });
  }

  save(folder: string): void {
    const text = JSON.stringify({ version: 1, ...this }, (_, value) => (value instanceof Map ? [...value] : value));
    writeAtomically(join(folder, "notes.json"), text, { mode: 0o600 });
  }

  forget(name: string): void {
    for (const map of [this.modes, this.fresh, this.uncopied]) map.delete(name);
  }

  noteMode(name: string, fullMode: number): void {
    const mode = fullMode & 0o7777;
    if (mode !== 0o644 && mode !== 0o755) this.modes.set(name, mode);
  }
}
