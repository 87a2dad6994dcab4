import type { IncomingHttpHeaders } from "node:http";

export type Api = "chat_completions" | "responses" | "anthropic";

/** A request's conversation, in no provider's format. */
export type SeenMessage =
  { role: "user"; text: string } | { role: "assistant"; text: string; calls: SeenCall[] } | SeenResult;

export interface SeenCall {
  id: string;
  name: string;
  /** JSON text. */
  arguments: string;
}

export interface SeenResult {
  role: "tool";
  callId: string;
  text: string;
}

export interface RequestView {
  /** The conversation goes on from a stored response, so `messages` is only its end. */
  continues?: boolean;
  stream: boolean;
  maxOutputTokens?: number | null;
  system: string;
  messages: SeenMessage[];
  tools: { name: string; description: string; schema: unknown }[];
}

/** Tokens. `input` counts the whole prompt, the cached part included. */
export interface Usage {
  input: number;
  output: number;
  cached: number;
}

export type Stop = "done" | "calls" | "length";
export type BlockStart = { kind: "text" | "reasoning" } | { kind: "call"; id: string; name: string };

/** One stretch of text or reasoning, or one call's arguments. */
export interface Block {
  append(delta: string): void;
  close(whole: string): void;
}

export interface Encoder {
  open(start: BlockStart): Block;
  /** Sends the closing events, and returns the body that an unstreamed reply would have. */
  finish(stop: Stop, usage: Usage): unknown;
  /** Sends an error event. */
  fail?(message: string, code?: string): void;
}

/** Sends one server-sent event. */
export type Send = (data: object | string, event?: string) => void;

export interface Format<Body = never> {
  name: string;
  path: RegExp;
  view(body: Body): RequestView;
  /** `serial` is unique to this reply. */
  encode(send: Send, body: Body, serial: number, seal: Seal, behaviour: Behaviour): Encoder;
  error(status: number, message: string): object;
  /** Absent for a format that only a peer in the benchmark speaks. */
  rules?: Rules<Body>;
}

/** How one scripted server behaves. */
export interface Behaviour {
  /** Refuses what the real service refuses. On by default. Calls and results must pair up either way. */
  strict?: boolean;
  /** Adds one Chat Completions service's own rules. */
  service?: "openai" | "deepseek" | "kimi" | "gemini";
  /** Body fields that it takes besides its format's own. */
  extraFields?: string[];
  /** False: any image is refused. */
  vision?: boolean;
  /** Refuses Claude's thinking once anything before it has changed. */
  bindsThinking?: boolean;
  /** Reports usage by its own tokenizer, and keeps a prefix cache. `windowTokens` and `trimsTo` imply it. */
  countsTokens?: boolean;
  /** Multiplies each count. */
  tokenScale?: number;
  windowTokens?: number;
  /** False: an overflow's message leaves the size out. */
  namesWindow?: boolean;
  /** Reads no more of a prompt than this, and says so only in its usage. */
  trimsTo?: number;
  /** Frees the bodies of all but the latest requests. */
  forgets?: boolean;
  /** What `GET …/models` lists. */
  models?: object[];
}

/** Signs reasoning so that only this server and model take it back. `position` counts the messages before it. */
export type Seal = (text: string, position?: number) => string;

export interface Inspection {
  behaviour: Behaviour;
  headers: IncomingHttpHeaders;
  seal: Seal;
}

export interface Overflow {
  input: number;
  output: number;
  /** Undefined: not to be named. */
  window: number | undefined;
}

export interface Rules<Body> {
  /** Throws what the real service would say. */
  check(body: Body, inspection: Inspection): void;
  /** What the model reads: the tools and instructions, and then each message. */
  prompt(body: Body): { head: unknown; items: readonly unknown[] };
  /** Whether the output limit must fit in the window too. */
  reservesOutput?: boolean;
  /** Whether only a prompt that has a cache marker is cached. */
  needsCacheMarker?: boolean;
  overflow(sizes: Overflow): { message: string; code?: string; midStream?: boolean };
}

/** The text of a message's content, which every format gives as a string or as a list of parts. */
export function textOf(content: string | readonly object[] | null | undefined): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => ("text" in part ? [part.text] : [])).join("\n");
}
