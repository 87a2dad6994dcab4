import type { Found } from "../../extensions/modules/discovery.ts";
import type { Question } from "../questions.ts";

export interface ExtensionQuestions {
  /** It runs no extension's code. */
  list_extensions: { given: object; answer: ListedExtension[] };
}

export type ExtensionCommand =
  | Question<ExtensionQuestions>
  /** For every session in the working directory. */
  | { type: "switch_extension"; id: string; on: boolean };

export interface ListedExtension extends Omit<Found, "fault"> {
  /** As it was found, or what its own code threw. */
  fault?: string;
  /** False: it is switched off in the working directory. */
  on: boolean;
  /** Whether the agent in use lists it. */
  wanted: boolean;
  /** What it registered, if it has loaded. */
  parts?: string[];
}
