import type { Problem } from "../../base/problem.ts";
import type { Image } from "../../models/conversation.ts";
import type { Summary } from "../phrases.ts";

/** What the converter's process can be asked, and what it answers. `name` is what a failure calls the file. */
export interface Jobs {
  image: { input: { path: string; name: string; maxBytes: number; folder: string }; output: Image };
  /** A document's pictures are saved in `pictureFolder`, or without one left out. */
  document: { input: { path: string; name: string; pictureFolder?: string }; output: Converted };
  page: { input: { html: string; name: string }; output: string };
}

export interface Converted {
  markdown: string;
  /** As in "12 pages". */
  size: Summary;
}

export type Job = { [Kind in keyof Jobs]: { kind: Kind; input: Jobs[Kind]["input"] } }[keyof Jobs];

export type Answer = { output: unknown } | { problem: Problem };

export const MAX_MEMORY_MIB = 1536;

export function tooComplex(name: string): Problem {
  const message = `${name} needs more than ${MAX_MEMORY_MIB} MiB of memory to convert. Use a smaller part of it.`;
  return { code: "too_large", message };
}
