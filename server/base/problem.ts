import type { ProblemCode } from "./problem-codes.ts";

/** Something that went wrong, as plain data for a person to read. */
export interface Problem {
  /** One that is read from a log may be a later release's. */
  code: ProblemCode;
  /** The cause and the next step, in plain words. */
  message: string;
  /** What the system or service said, when that adds something. */
  detail?: string;
}

/** A failure that we expected, and can explain. */
export class IcodeError extends Error {
  readonly code: ProblemCode;
  readonly detail: string | undefined;

  constructor(code: ProblemCode, message: string, detail?: string) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}

export function toError({ code, message, detail }: Problem): IcodeError {
  return new IcodeError(code, message, detail);
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a look at something whose failure only means that nothing is there to see. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

type FileFault = { code: ProblemCode; reason: string };
const diskFull: FileFault = { code: "disk_full", reason: "the disk is full. Free some space and try again" };
const denied: FileFault = { code: "permission_denied", reason: "permission was denied. Check its owner and mode" };
const fileFaults: Record<string, FileFault> = {
  ENOSPC: diskFull,
  EDQUOT: diskFull,
  EFBIG: { code: "disk_full", reason: "it has reached the file size limit. Raise the limit and try again" },
  EACCES: denied,
  EPERM: denied,
  EROFS: { code: "read_only", reason: "the file system is read-only. Use another location" },
  ENOENT: { code: "not_found", reason: "it does not exist. Check the path" },
  EISDIR: { code: "is_directory", reason: "it is a directory. Name a file" },
  ENOTDIR: { code: "not_a_directory", reason: "a part of the path is a file, not a directory. Check the path" },
};

/** Explains a failed file operation. `action` completes "Could not …", as in "read notes.txt". */
export function fileError(action: string, error: unknown): IcodeError {
  if (error instanceof IcodeError) return error;
  const fault = fileFaults[errorCode(error) ?? ""];
  return fault
    ? new IcodeError(fault.code, `Could not ${action}: ${fault.reason}.`)
    : new IcodeError("file_error", `Could not ${action}. Check the path and the disk.`, errorText(error));
}

/** Anything thrown, made fit to show. Never includes a stack trace. */
export function toProblem(error: unknown): Problem {
  if (error instanceof IcodeError) return { code: error.code, message: error.message, detail: error.detail };
  // Much of icode loads on first use, from files whose names change with each build.
  if (errorCode(error) === "MODULE_NOT_FOUND") {
    return {
      code: "upgraded",
      message: "A part of icode is gone, as happens after an upgrade. Start icode again: your session is saved.",
    };
  }
  const message = "Something unexpected went wrong. Try again, and report it if it keeps happening.";
  return { code: "unexpected", message, detail: errorText(error) };
}
