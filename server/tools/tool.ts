import type * as z from "zod";
import type { Finding, PathPolicy } from "./policy/paths.ts";
import type { ToolKind, ToolResult } from "./result.ts";
import type { ProcessGroups } from "./shell/process-groups.ts";
import type { ApprovalNeed, CallHooks, ToolboxOptions, Writes } from "./toolbox.ts";

/** What the tools of one session share. */
export interface Workspace extends ToolboxOptions {
  policy: PathPolicy;
  /** The stamp of each file when the model last read or wrote it, by resolved path. */
  seen: Map<string, string>;
  processes: ProcessGroups;
}

export interface Outcome extends Partial<ToolResult> {
  text: string;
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
  run(hooks: Pick<CallHooks, "signal" | "onOutput" | "callId" | "siblings">): Promise<Outcome>;
}

export interface Tool<Input = unknown> {
  name: string;
  kind: ToolKind;
  description: string;
  input: z.ZodType<Input>;
  /** The argument that names a call on its card. */
  labelledBy: string;
  /** Changes nothing. Throws an `IcodeError` for a call that is bound to fail, so that nobody is asked about it. */
  plan(input: Input, workspace: Workspace, signal: AbortSignal): Plan | Promise<Plan>;
}

/** The schema gives the tool its argument type, its validation and what the model is shown. */
export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}
