import type { ModelProfile } from "../config/profile.ts";
import type { Turn } from "./history.ts";
import type { ModelRequest } from "./model.ts";
import type { Fields } from "./options.ts";
import type { ReplyDraft } from "./reply-draft.ts";

/** One wire format. */
export interface Wire {
  /** The body's fields, except for the conversation. `limit` is the output limit. */
  fields(request: ModelRequest, limit: number): Fields;
  /** Turns chat options into the format's own fields, and gives the beta flags that they need. */
  adapt?(options: Fields): { options: Fields; betas?: string[] };
  /** Takes up the name for a field that a refusal asks for. Says whether anything changed. */
  heed?(refusal: string): boolean;
  /** The name of the field that holds the conversation, and any items that open it. */
  list: string;
  opening?(request: ModelRequest): unknown[];
  items(turn: Turn): unknown[];
  /** The SDK's raw `create()`. */
  create(options: CallOptions): Promise<Response>;
  reader(draft: ReplyDraft): Reader;
}

export type CreateWire = (profile: ModelProfile) => Wire;

/** Reads one reply into its draft. */
export interface Reader {
  /** One event of a stream. */
  event(data: object): void;
  /** An unstreamed reply. */
  whole(body: object): void;
  /** Nothing more will come. */
  end(): void;
}

/** What `create()` is given. Without a ready `body`, the SDK would encode its parameters, and load Node's fetch to do so. */
export interface CallOptions {
  body: Buffer;
  headers: Record<string, string | null>;
  fetchOptions: { redirect: "manual"; send: Send };
}

export type Send = (url: string, headers: Headers) => Promise<Response>;

/** Builds an SDK's client so that it does nothing by itself: no retries, timeouts, logs or environment. */
export function createClient<Client>(profile: ModelProfile, construct: (options: ClientOptions) => Client): Client {
  const { env } = process;
  // The constructors read keys, headers and tracing from the environment, and some of that cannot be switched off.
  process.env = {};
  try {
    return construct({
      baseURL: profile.baseUrl.split("?")[0],
      // Each request sets or removes the header itself.
      apiKey: "unused",
      maxRetries: 0,
      timeout: 2 ** 31 - 1,
      logLevel: "off",
      fetch: (url, init) => {
        const { send, headers } = init as { send: Send; headers: Headers };
        return send(String(url), headers);
      },
    });
  } finally {
    process.env = env;
  }
}

interface ClientOptions {
  baseURL: string | undefined;
  apiKey: string;
  maxRetries: number;
  timeout: number;
  logLevel: "off";
  fetch: typeof fetch;
}
