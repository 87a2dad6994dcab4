import type { Problem } from "../../base/problem.ts";
import type { Question } from "../questions.ts";
import type { ChangedFile } from "../undo/protocol.ts";

export type ListedChange = Pick<ChangedFile, "name" | "change">;

export interface FileListQuestions {
  /** The files that the session has changed. Unlike a `preview`, it takes no snapshot and holds nothing up. */
  changed_files: { given: object; answer: ListedChange[] };
}

/** `file_list` answers `list_files`. */
export type FileListCommand = Question<FileListQuestions> | { type: "list_files" };

/** The files and folders in `cwd` that no ignore file leaves out, the shallowest first. A folder ends in `/`. */
export type FileListEvent = { type: "file_list"; cwd: string; paths: string[]; problem?: Problem };
