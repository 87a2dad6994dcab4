import type { Problem } from "../base/problem.ts";

export interface Question {
  question: string;
  header?: string;
  options: { label: string; description?: string }[];
  multi_select: boolean;
}

export interface BackgroundCommand {
  /** Of its process group. */
  pid: number;
  command: string;
  /** A time since 1970. */
  startedMs: number;
  logPath: string;
}

/** What tools tell a front end besides their output and results. */
export type ToolEvent =
  | { type: "questions"; callId: string; questions: Question[] }
  | { type: "questions_closed"; callId: string }
  /** All that are running, oldest first. */
  | { type: "background"; commands: BackgroundCommand[] }
  /** The end of the watched command's output. It takes the place of the last one. */
  | { type: "background_output"; pid: number; text: string }
  /** `untilMs` is a time since 1970. Unset: the wait is over. */
  | { type: "sleeping"; callId: string; untilMs?: number }
  | { type: "warning"; problem: Problem };

export type ToolCommand =
  /** For each question, the labels picked and any text typed. Unset: the user would rather not say. */
  | { type: "answer_questions"; callId: string; answers?: string[][] }
  /** Moves running commands to the background, and ends any `sleep`. */
  | { type: "stop_waiting" }
  | { type: "stop_background"; pid: number }
  /** Unset: none is watched any more. */
  | { type: "watch_background"; pid?: number };
