import type * as z from "zod";
import type { Cap } from "./cap.ts";
import type { Summary } from "./phrases.ts";
import type { ApprovalNeed } from "./policy/need.ts";
import type { Finding, PathPolicy } from "./policy/paths.ts";
import type { ToolKind, ToolResult, ToolView } from "./result.ts";
import type { AgentState } from "./state.ts";
import type { CallHooks, ToolboxOptions, Writes } from "./toolbox.ts";

/** What the tools of one agent share. */
export interface Workspace extends ToolboxOptions, AgentState {
  policy: PathPolicy;
  cap: Cap;
}

export type RunHooks = Pick<CallHooks, "signal" | "onOutput" | "callId" | "siblings">;

export interface Outcome extends Partial<ToolResult> {
  text: string;
  view?: Exclude<ToolView, { kind: "summary" }> | { kind: "summary"; summary: Summary };
  /** How to get the rest, should `text` be cut. */
  rest?: string;
}

/** A call that has been worked out but has not acted yet. */
export interface Plan {
  findings: Finding[];
  subject(): ApprovalNeed["subject"] | Promise<ApprovalNeed["subject"]>;
  /** What an approval rests on besides the findings. The call is planned again afterwards, and stops if this differs. */
  basis: unknown;
  /** Unset: it changes no file. */
  writes?: Writes;
  run(hooks: RunHooks): Promise<Outcome>;
}

export interface Tool<Input = unknown> {
  name: string;
  kind: ToolKind;
  description: string;
  input: z.ZodType<Input>;
  /** A ready JSON Schema, which the model is shown in place of `input`'s. Such a tool is given nulls as they came. */
  parameters?: Record<string, unknown>;
  /** The argument that names a call on its card, or a way to name it from arguments that have not been checked. */
  labelledBy: string | ((input: Record<string, unknown>) => string);
  /** Changes nothing. Throws an `IcodeError` for a call that is bound to fail, so that nobody is asked about it. */
  plan(input: Input, workspace: Workspace, signal: AbortSignal): Plan | Promise<Plan>;
}

/** The schema gives the tool its argument type, its validation and what the model is shown. */
export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

/** For a call that touches nothing of the user's. `summary` is shown only if they have asked to approve such calls. */
export function harmless(summary: string, run: Plan["run"]): Plan {
  return { findings: [], subject: () => ({ kind: "call", summary }), basis: undefined, run };
}
