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
  stream: boolean;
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
}

/** Sends one server-sent event. */
export type Send = (data: object | string, event?: string) => void;

export interface Format<Body = never> {
  name: string;
  path: RegExp;
  view(body: Body): RequestView;
  /** `serial` is unique to this reply. */
  encode(send: Send, body: Body, serial: number): Encoder;
  error(status: number, message: string): object;
}

/** The text of a message's content, which every format gives as a string or as a list of parts. */
export function textOf(content: string | readonly object[] | null | undefined): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => ("text" in part ? [part.text] : [])).join("\n");
}
