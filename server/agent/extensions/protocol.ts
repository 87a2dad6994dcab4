import type { Found } from "../../extensions/modules/discovery.ts";

export type ExtensionCommand =
  /** `extensions` answers. It runs no extension's code. */
  | { type: "list_extensions"; requestId: number }
  /** For every session in the working directory. */
  | { type: "switch_extension"; id: string; on: boolean };

export interface ListedExtension extends Found {
  /** False: it is switched off in the working directory. */
  on: boolean;
  /** Whether the agent in use lists it. */
  wanted: boolean;
  /** What it registered, if it has loaded. */
  parts?: string[];
}

export type ExtensionEvent = { type: "extensions"; requestId: number; extensions: ListedExtension[] };
