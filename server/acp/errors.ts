import { RequestError } from "@agentclientprotocol/sdk";
import { mayPass } from "../agent/transient.ts";
import { type Problem, toProblem } from "../base/problem.ts";

const NOT_FOUND = -32002;
const INVALID_PARAMS = -32602;
const INTERNAL = -32603;
const BAD_INPUT = /^(bad_(directory|choice|content|cursor)|(prompt_)?too_large|empty_prompt)$/;

export function toRequestError(problem: Problem): RequestError {
  const { code: kind, message, detail } = problem;
  const code = kind === "session_not_found" ? NOT_FOUND : BAD_INPUT.test(kind) ? INVALID_PARAMS : INTERNAL;
  return new RequestError(code, message, { kind, detail, retryable: mayPass(problem) });
}

/** A handler whose failures reach the editor with their cause. */
export function explained<Params, Result>(
  handle: (params: Params, signal: AbortSignal) => Result | Promise<Result>,
): (context: { params: Params; signal: AbortSignal }) => Promise<Result> {
  return async ({ params, signal }) => {
    try {
      return await handle(params, signal);
    } catch (error) {
      throw toRequestError(toProblem(error));
    }
  };
}
