import type { Problem } from "../base/problem.ts";

const TRANSIENT = new Set([
  ...["rate_limited", "service_error", "timeout", "connection_lost", "empty_reply", "reply_interrupted"],
  ...["external_exited", "external_timeout", "external_error"],
]);

/** Whether trying the same again may work. A failed request has had its own retries by now. */
export function mayPass({ code }: Problem): boolean {
  return TRANSIENT.has(code);
}
