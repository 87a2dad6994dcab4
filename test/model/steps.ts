import { type Ending, eventStream, type Headers, type Reply } from "./reply.ts";
import type { SeenRequest } from "./server.ts";

/** Answers one request. The reply ends when the step does. */
export type Step = (reply: Reply, request: SeenRequest) => unknown;

export interface Answer extends Ending {
  reasoning?: string;
  text?: string;
  /** Made in parallel. */
  calls?: { name: string; args?: object | string; id?: string }[];
}

/** Splits text into deltas of about a word each. */
export function words(text: string): string[] {
  return text.match(/\s*\S+|\s+/g) ?? [];
}

export function replies({ reasoning = "", text = "", calls = [], ...ending }: Answer): Step {
  return (reply) => {
    for (const delta of words(reasoning)) reply.reasoning(delta);
    for (const delta of words(text)) reply.text(delta);
    for (const { name, args, id } of calls) reply.call(name, args, id);
    reply.end(ending);
  };
}

export function says(text: string): Step {
  return replies({ text });
}

export function calls(name: string, args: object | string = {}): Step {
  return replies({ calls: [{ name, args }] });
}

export function fails(status: number, body?: string | object, headers?: Headers): Step {
  return (reply) => reply.fail(status, body, headers);
}

/** Says that the prompt does not fit, and names the window if it is given and the format does so. */
export function overflows(window?: number): Step {
  return (reply) => reply.overflow({ input: (window ?? 0) + 1, output: 0, window });
}

/** Exact bytes, as an event stream unless the headers say otherwise. With `cut`, the connection then drops. */
export function raw(
  body: string | Uint8Array | (string | Uint8Array)[],
  { status = 200, headers, cut }: { status?: number; headers?: Headers; cut?: boolean } = {},
): Step {
  return async (reply) => {
    reply.response.writeHead(status, { ...eventStream, ...headers }).flushHeaders();
    for (const part of [body].flat()) await new Promise((resolve) => reply.response.write(part, resolve));
    if (cut) reply.cut();
  };
}
