import { IcodeError, type Problem } from "../base/problem.ts";
import type { ProblemCode } from "../base/problem-codes.ts";
import type { Message, Reply } from "./conversation.ts";

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  /** They end with a user's or a tool's. A message is never changed once it has been sent, so its encoding can be cached by identity. */
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  sessionId: string;
  /** The folder that holds the messages' images. */
  imageFolder?: string;
  /** Lowers the profile's output limit for this request. */
  maxOutputTokens?: number;
  /** Not a step of the conversation, but a title, a summary, a verdict or the like. */
  side?: boolean;
}

export interface Delta {
  kind: "text" | "reasoning";
  text: string;
}

export interface AskOptions {
  signal: AbortSignal;
  onDelta(delta: Delta): void;
  /** The request went through, but not as it was meant. */
  onWarning?(problem: Problem): void;
}

export interface Model {
  /**
   * Makes one request. It is sent again only in a mended form, never after a wait.
   * Rejects with a `ModelError`, or with the signal's reason once it is aborted.
   * A reply's call ids are non-empty and appear nowhere else in the conversation. A reply whose last call was cut
   * short has `stop: "length"`.
   */
  ask(request: ModelRequest, options: AskOptions): Promise<Reply>;
}

export class ModelError extends IcodeError {
  /** Whether the same request may succeed later. */
  readonly transient: boolean;
  /** The wait that the service asked for. */
  readonly retryAfterMs: number | undefined;
  /** With the code `context_overflow`: the size of the window, if the service named it. */
  readonly windowTokens: number | undefined;

  constructor(
    code: ProblemCode,
    message: string,
    more: { detail?: string; transient?: boolean; retryAfterMs?: number; windowTokens?: number } = {},
  ) {
    super(code, message, more.detail);
    this.transient = more.transient ?? false;
    this.retryAfterMs = more.retryAfterMs;
    this.windowTokens = more.windowTokens;
  }
}
