// The types of `icode/workflows`. This file is published as it is, and icode's own code is checked against it.

/** Anything that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json | undefined };

/** What nodes pass on. `Data` describes `data`, which must be JSON. */
export interface Value<Data = unknown> {
  text: string;
  data?: Data;
}

/** A string stands for `{ text }`. */
export type Result = string | Value;

export interface Question {
  /** Markdown. */
  question: string;
  header?: string;
  /** Up to 8. The user may always type an answer of their own. */
  options?: (string | { label: string; description?: string })[];
  multiSelect?: boolean;
}

export interface Answer {
  /** The labels that were picked. */
  selected: string[];
  /** What was typed. */
  text: string;
  answered: boolean;
  /** The first label that was picked. */
  choice: string | null;
}

export interface Context {
  /** The text that the run was started with. */
  input: string;
  /** The round of the loop that the node is in, from 1. Outside a loop it is 1. */
  iteration: number;
  attempt: number;
  /** Aborts when the attempt has timed out. */
  signal: AbortSignal;
  /** Reports progress. */
  emit(text: string): void;
  /** Asks the user. Where there is none, as in `icode workflow run`, the node fails. */
  ask(question: string): Promise<string>;
  ask(question: Question): Promise<Answer>;
  ask(questions: (string | Question)[]): Promise<Answer[]>;
}

export interface NodeOptions {
  /** Seconds for each attempt, or `null` for no limit. Code has 300, and an agent has none. */
  timeout?: number | null;
  /** `maxAttempts` counts the first: 1 for code, 3 for an agent. `backoff` is the seconds between two. */
  retry?: { maxAttempts?: number; backoff?: number };
}

export interface AgentOptions extends NodeOptions {
  /** The agent's name. Unset: the default agent. */
  profile?: string;
  /** A model profile's id or name. Unset: the agent's, else the run's, else icode's. */
  model?: string;
  /** Added to the agent's instructions. */
  instructionsSuffix?: string;
}

export interface LoopOptions<Data> {
  /** Declares the loop's nodes on `scope`, and returns the first and the last. */
  body(scope: Scope): readonly [entry: Node, exit: Node];
  /** Sees the exit's value after each round. True ends the loop. */
  until: Condition<Data>;
  maxIterations: number;
  /** What happens after the last round, if `until` is still false. Unset: `continue`, with the last value. */
  onExhausted?: "continue" | "fail";
}

export interface Node {
  readonly id: string;
}

export type Condition<Data = unknown> = (value: Value<Data>) => boolean;

/** What one source gave to a join. */
export interface Delivery<Data = unknown> {
  nodeId: string;
  /** The node and its iteration, as in `check#2`. */
  activationId: string;
  value: Value<Data>;
}

/** Where nodes are declared: the workflow itself, or the body of a loop. */
export interface Scope {
  code<Data = unknown>(
    name: string,
    run: (value: Value<Data>, context: Context) => Result | Promise<Result>,
    options?: NodeOptions,
  ): Node;
  /** Its prompt is the text that it is given, and its value is its final reply. */
  agent(name: string, options?: AgentOptions): Node;
  edge<Data = unknown>(from: Node, to: Node, options?: { when?: Condition<Data> }): void;
  chain(...nodes: Node[]): void;
  /** Passes the value to the first case that holds, or else to `otherwise`. */
  switch<Data = unknown>(from: Node, cases: readonly (readonly [Condition<Data>, Node])[], otherwise: Node): void;
  /** Gathers the sources' values into the one input of `to`. */
  join<Data = unknown>(
    sources: readonly Node[],
    to: Node,
    options?: { combine?(deliveries: Delivery<Data>[]): Result },
  ): Node;
}

/** What a workflow's file exports under the name `workflow`. */
export interface Workflow {
  readonly title: string;
}

export interface WorkflowBuilder extends Scope {
  loop<Data = unknown>(name: string, options: LoopOptions<Data>): Node;
  start(node: Node): void;
  output(node: Node): void;
  /** Checks the graph. */
  build(): Workflow;
}

export declare const WorkflowBuilder: new (title: string, options?: { description?: string }) => WorkflowBuilder;
