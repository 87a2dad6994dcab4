import { IcodeError, type Problem } from "../base/problem.ts";
import type { ProblemCode } from "../base/problem-codes.ts";

/** What could mend a failure: another attempt, a person who then retries, or only a change to the workflow. */
export type Remedy = "retry" | "person" | "none";

/** Why an attempt failed. */
export class Failure extends IcodeError {
  readonly remedy: Remedy;
  /** The node at fault, if it is not the one that is told. */
  readonly node: string | undefined;

  constructor({ code, message, detail }: Problem, remedy: Remedy, node?: string) {
    super(code, message, detail);
    [this.remedy, this.node] = [remedy, node];
  }
}

export function timedOut(node: string, seconds: number | null, how = ""): Failure {
  const message = `"${node}" did not finish within ${seconds} s${how}. Mend it, or raise its timeout.`;
  return new Failure({ code: "timeout", message }, "retry");
}

/** A reason why a workflow cannot start, with its place as a compiler would give it. */
export interface Diagnostic {
  stage: "resolve" | "read" | "load" | "graph" | "bindings";
  code: ProblemCode;
  message: string;
  file: string;
  line?: number;
  column?: number;
  node?: string;
}

export function placeOf({ file, line, column }: Pick<Diagnostic, "file" | "line" | "column">): string {
  return [file, line, column].filter(Boolean).join(":");
}

export class BadWorkflow extends IcodeError {
  readonly diagnostics: Diagnostic[];

  constructor(first: Diagnostic, ...rest: Diagnostic[]) {
    const line = (each: Diagnostic): string => `${placeOf(each)}: ${each.message}`;
    super(first.code, line(first), rest.map(line).join("\n") || undefined);
    this.diagnostics = [first, ...rest];
  }
}
