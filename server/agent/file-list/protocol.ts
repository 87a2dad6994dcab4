import type { Question } from "../questions.ts";
import type { ChangedFile } from "../undo/protocol.ts";

export type ListedChange = Pick<ChangedFile, "name" | "change">;

export interface FileListQuestions {
  /** The files that the session has changed. Unlike a `preview`, it takes no snapshot and holds nothing up. */
  changed_files: { given: object; answer: ListedChange[] };
  /** The files and folders in the working directory that no ignore file leaves out, the shallowest first. A folder ends in `/`. */
  list_files: { given: object; answer: string[] };
}

export type FileListCommand = Question<FileListQuestions>;
