import type { DiffView } from "../../tools/result.ts";
import type { Question } from "../questions.ts";

/** Where to go: back to the first `keep` turns, back by the `last` ones, or forward again. */
export type Destination = { keep: number } | { last: number } | "redo";

/** Which changes to look at: those that going somewhere would undo, or all of the session's. */
export type Span = Destination | "session";

export interface ChangedFile {
  path: string;
  /** Relative, if it is in the working directory. */
  name: string;
  /** From how it would be restored to how it is now. */
  change: "added" | "modified" | "deleted";
  /** Why it may hold someone else's work. */
  doubt?: "during" | "between" | "since" | "cut";
  /** Why it cannot be restored. */
  obstacle?: "large" | "unreadable" | "unseen" | "missing" | "git" | "in_the_way";
  /** It may hold credentials. */
  sensitive: boolean;
}

export interface Preview {
  files: ChangedFile[];
  /** Why changes may be missing from `files`, as sentences. */
  gaps: string[];
  /** How many turns there would be, and how many there are. */
  keep: number;
  turns: number;
  /** When the first turn to be discarded began. */
  sinceMs?: number;
  /** Stands for all that the user is shown. */
  basis: string;
}

export interface FileDiff {
  /** Unset if either side is not text, or there is no copy of it. */
  diff?: DiffView;
  isBinary?: boolean;
  /** Before and now, if they differ, as in `644` or `link`. */
  modes?: [string, string];
}

export interface TurnSummary {
  number: number;
  text: string;
}

export interface UndoQuestions {
  /** Those that can be discarded, oldest first. */
  list_turns: { given: object; answer: TurnSummary[] };
  preview: { given: { span: Span }; answer: Preview };
  /** Of a file in the latest preview. */
  file_diff: { given: { path: string }; answer: FileDiff };
}

export type UndoCommand =
  | Question<UndoQuestions>
  /**
   * `own` leaves the files that are in doubt alone. If there is anything to warn of, or `basis` is out of date, nothing
   * changes and `undo_unsure` answers.
   */
  | { type: "undo"; to: Destination; files: "none" | "own" | "all"; basis?: string };

export type UndoEvent =
  | { type: "undo_unsure"; to: Destination; preview: Preview }
  /** Follows `opened`. `prompt` is that of the first turn which went, or came back. */
  | { type: "undone"; isRedo: boolean; turns: number; restored: number; left: number; prompt: string };
