import type { Problem } from "../../base/problem.ts";
import type { Question } from "../../tools/events.ts";
import type { Delivery, Value } from "../api.d.ts";
import type { Diagnostic, Remedy } from "../failure.ts";

/** Each way has a descriptor, and each message is a line of JSON. The standard streams are left to the workflow. */
export const ORDERS_FD = 3;
export const REPORTS_FD = 4;

/** One of the workflow's functions, to be called. */
export type Call = { node: string } & (
  | { what: "code"; value: Value; iteration: number; attempt: number }
  | { what: "combine"; deliveries: Delivery[] }
  | { what: "route" | "until"; value: Value }
);

export interface Load {
  /** The workflow's file, or its folder and the entry in it. */
  path: string;
  entry: string;
  input: string;
}

export type Order =
  | ({ type: "load" } & Load)
  | ({ type: "call"; id: number } & Call)
  /** `aborted` answers, unless the worker is stuck. */
  | { type: "abort"; id: number }
  | { type: "answers"; askId: number; answers?: string[][] };

export type Report =
  | { type: "loaded"; graph: unknown }
  | { type: "refused"; diagnostic: Diagnostic }
  /** Between `begun` and `waiting`, or the call's end, the worker does nothing else. */
  | { type: "begun" | "waiting" | "aborted"; id: number }
  | { type: "result"; id: number; result: unknown }
  | { type: "failed"; id: number; problem: Problem; remedy: Remedy }
  | { type: "progress" | "printed"; id: number; text: string }
  | { type: "ask"; id: number; askId: number; questions: Question[] }
  /** Its last words. `cause` completes "It …". */
  | { type: "dying"; node?: string; cause: string };
