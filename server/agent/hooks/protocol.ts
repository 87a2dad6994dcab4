import type { HookRun } from "../../extensions/hooks/runner.ts";

export type { HookRun };

/** `hooks` answers. */
export type HooksCommand = { type: "list_hooks"; requestId: number };

/** A file that is in force, with those of its hooks that are enabled. */
export interface ListedHooks {
  path: string;
  hooks: { id: string; event: string; mode: string }[];
}

export type HooksEvent =
  /** A hook has finished. */
  { type: "hook_run"; run: HookRun } | { type: "hooks"; requestId: number; files: ListedHooks[] };
