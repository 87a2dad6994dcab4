import type { DiffView } from "../result.ts";
import type { ConcernText } from "./phrases.ts";

/** A folder outside the working directory that may be read. */
export interface Opening {
  folder: string;
  /** Whether it takes in the folders below. */
  deep: boolean;
}

/** One reason why a call may not run unasked. */
export interface Concern {
  /**
   * `command`: not known to be read-only. `write`: in the working directory, but no repository could undo it.
   * `unchecked`: it reads more files than could be checked. `required`: the agent's profile says to ask.
   * `external`: it is the tool of an MCP server or an extension, which could do anything.
   */
  kind:
    | "command"
    | "write"
    | "sensitive"
    | "outside_read"
    | "outside_write"
    | "unchecked"
    | "web"
    | "required"
    | "external";
  /** A sentence for a person. It names the resolved path where that differs from the one given. */
  text: ConcernText;
  /** What a person's approval opens up for the rest of the session. */
  opens?: Opening;
  /** The agent's profile says not to ask about it. It counts only where there is nobody to watch. */
  waived?: boolean;
}

/** What a person is shown of a call. Secrets are masked. */
export type Subject =
  | { kind: "command"; command: string; workdir: string; reason?: string }
  | { kind: "change"; diff: DiffView }
  | { kind: "read"; path: string }
  /** `target` is the query or the URL, and `origin` is where it goes. */
  | { kind: "web"; action: "search" | "fetch"; target: string; origin: string }
  /** For a tool with nothing better to show. */
  | { kind: "call"; summary: string };

export interface ApprovalNeed {
  /** Never empty. */
  concerns: Concern[];
  subject: Subject;
}

export type Verdict =
  /** `edited` is the command that the user wants run in place of the model's. */
  | { approved: true; edited?: string }
  /** `message` is the result that the model gets in place of the tool's. */
  | { approved: false; message: string };
