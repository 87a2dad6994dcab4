import type { Filled } from "../../../shared/phrasebook.ts";
import { IcodeError } from "../../base/problem.ts";
import type { ProblemCode } from "../../base/problem-codes.ts";

/** What is said of changes that are not on record. The TUI has a translation of each. */
export type GapPhrase =
  | "Turn {0}: {1}"
  | "The changes of the rollback cannot be undone: their record was pruned, or is missing."
  | "The changes of turn {0} cannot be undone: their record was pruned, or is missing."
  | "The changes of turns {0} cannot be undone: their record was pruned, or is missing."
  | "The changes of turns that were erased from the log are left out."
  | "A part of the record of changes is damaged."
  | "icode was stopped during a command, and what that changed is not recorded."
  | "What a command changed is not recorded, because {0}.";

export type Gap = Filled<GapPhrase>;

/** Why a snapshot was missed. Each completes "… because". */
export type MissPhrase =
  | "this directory holds too many files. Work in a smaller one, or ignore some"
  | "git is not installed. Install it"
  | "git failed ({0})"
  | "the snapshot failed ({0})"
  | "the snapshot from before it is lost"
  | "the working directory is gone";

export type Miss = Filled<MissPhrase>;

export class SnapshotError extends IcodeError {
  declare readonly message: Miss;

  constructor(code: ProblemCode, message: Miss) {
    super(code, message);
  }
}
