import type { Problem } from "../../base/problem.ts";

/** `file_list` answers. */
export type FileListCommand = { type: "list_files" };

/** The files and folders in `cwd` that no ignore file leaves out, the shallowest first. A folder ends in `/`. */
export type FileListEvent = { type: "file_list"; cwd: string; paths: string[]; problem?: Problem };
