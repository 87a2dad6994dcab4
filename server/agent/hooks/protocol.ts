import type { HookRun } from "../../extensions/hooks/runner.ts";
import type { Question } from "../questions.ts";

export type { HookRun };

export interface HooksQuestions {
  list_hooks: { given: object; answer: ListedHooks[] };
}

export type HooksCommand = Question<HooksQuestions>;

/** A file that is in force, with those of its hooks that are enabled. */
export interface ListedHooks {
  path: string;
  hooks: { id: string; event: string; mode: string }[];
}

/** A hook has finished. */
export type HooksEvent = { type: "hook_run"; run: HookRun };
