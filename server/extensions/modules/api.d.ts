/** The API of icode's extensions. An extension exports `register(registry: Registry)`, which may be async. */

export type JsonObject = Record<string, unknown>;

/** State and config are JSON objects of up to 1 MiB. One that was never saved reads as `{}`. */
export interface Storage {
  /** `.icode/state/<id>/<name>.json` in the working directory, which every session there shares. */
  loadState(name?: string): JsonObject;
  saveState(data: JsonObject, name?: string): void;
  /** Loads, changes and saves in one step, which no other session can come between. `change` may not be async. */
  updateState(change: (state: JsonObject) => JsonObject, name?: string): void;
  /** `extensions/<id>.json`, in the project's `.icode` or in the user's. */
  loadConfig(scope?: "project" | "global"): JsonObject;
  saveConfig(data: JsonObject, scope?: "project" | "global"): void;
  /** Saves a text in `.icode/state/<id>/artifacts`, and gives its path. */
  saveArtifact(name: string, text: string): string;
  /** Undefined if there is none. */
  loadArtifact(name: string, maxChars?: number): string | undefined;
}

export interface Context {
  extension_id: string;
  storage: Storage;
  cwd: string;
  session_id: string;
  agent_name: string;
  /** Aborts when nobody waits for the answer any more. */
  signal: AbortSignal;
}

export interface ToolDefinition<Input = JsonObject> {
  /** Up to 64 letters, digits, `_` and `-`. */
  name: string;
  description: string;
  /** A JSON Schema of type `object`. The input has been checked against it. */
  inputSchema?: JsonObject;
  /** Unset: true. An agent's `approval.overrides` beat it. */
  requiresApproval?: boolean;
  /** Unset: 300. */
  timeoutSeconds?: number;
  /** Gives text, or anything that can be written as JSON. */
  execute(context: Context, input: Input): unknown;
}

export interface ToolCall {
  name: string;
  kind: string;
  call_id: string;
  args: JsonObject;
}

export interface ToolResult {
  text: string;
  status: "ok" | "failed" | "declined";
}

// biome-ignore lint/suspicious/noConfusingVoidType: a function that returns nothing must fit.
type Maybe<Value> = Value | undefined | void | Promise<Value | undefined | void>;

/** All but tools have 10 s to answer. Calls may overlap. */
export interface Registry {
  tool<Input = JsonObject>(tool: ToolDefinition<Input>): void;
  /** Asked at the start of each turn. Up to 4,000 tokens of its text go to the model with the prompt. */
  context(name: string, provide: (context: Context & { prompt: string }) => Maybe<string>): void;
  /** Before any tool of the agent. Give the arguments to use instead, or throw to refuse the call. */
  beforeTool(check: (context: Context, call: ToolCall) => Maybe<JsonObject>): void;
  /** Give the text to use instead of the result's. If it throws, the result is withheld. */
  afterTool(review: (context: Context, call: ToolCall, result: ToolResult) => Maybe<string>): void;
}

/** The model is told its message. Of any other error it learns only that there was one. */
export declare class ToolError extends Error {}
