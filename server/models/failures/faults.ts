import { isRecord } from "../../base/json.ts";
import type { HttpResponse } from "../response.ts";

/** An error that the service reported: by its status, or in the body or stream of a 200. */
export class ServiceFault extends Error {
  readonly status: number | undefined;
  readonly headers: HttpResponse["headers"];
  /** The service's own names for it, such as `rate_limit_error`. */
  readonly kind: string;

  constructor(body: unknown, response?: HttpResponse) {
    const outer: unknown = Array.isArray(body) ? body[0] : body;
    const error = (isRecord(outer) && outer.error) || outer;
    const { message, code, type, status, metadata, n_ctx } = isRecord(error) ? error : { message: error };
    const kind = [type, code, status].filter((name) => typeof name === "string" && name !== "error").join(" ");
    const said = [message ?? JSON.stringify(error), isRecord(metadata) && metadata.raw, n_ctx && `n_ctx=${n_ctx}`]
      .filter(Boolean)
      .map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
    super([response && `HTTP ${response.statusCode}`, kind, ...said].filter(Boolean).join(": "));
    this.kind = kind;
    this.status = response?.statusCode ?? (/^[45]\d\d$/.test(String(code)) ? Number(code) : undefined);
    this.headers = response?.headers ?? {};
  }
}

/** A reply that arrived but cannot be used. */
export class ReplyFault extends Error {
  readonly reason:
    | "empty_reply"
    | "reply_interrupted"
    | "content_filter"
    | "bad_reply"
    | "reply_too_large"
    | "context_overflow";

  constructor(reason: ReplyFault["reason"], detail = "") {
    super(detail);
    this.reason = reason;
  }
}

const STALE_REASONING = [
  /invalid\W+(signature|data)\W+in\W+(redacted_)?thinking|thinking\W+blocks.{0,60}cannot be modified/i,
  /invalid_encrypted_content|encrypted content.{0,200}could not be|provided without its required/i,
  /(corrupted|invalid) thought.signature/i,
];

/** Whether a service refuses signed or encrypted reasoning that it made itself. */
export function isStaleReasoning({ message }: ServiceFault): boolean {
  return STALE_REASONING.some((pattern) => pattern.test(message));
}
