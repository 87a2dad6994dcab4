import type { ModelProfile } from "../../config/profile.ts";
import { isStaleReasoning, type ServiceFault } from "./faults.ts";
import { isOverflow, namedWindow } from "./overflow.ts";
import { judgeReply } from "./reply.ts";
import { addressOf, fileOf, keyIn, proxyLogin, type Verdict } from "./verdict.ts";

const QUOTA =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance|insufficient (balance|credits)|spend limit|usage limits/i;
// Gemini says so with a 400.
const BAD_KEY = /API key not valid|pass a valid API key/i;
const FILTER = /content_filter|data_inspection_failed|content_policy|content management policy/i;
const UNKNOWN_MODEL =
  /model_not_found|\bmodel\b.{0,120}(not found|not exist)|(unknown|invalid|no such|not a valid) model\b|not_found_error: model:/i;
const NO_STREAMING = /\bstream(ing)?\b.{0,40}\b(not|unsupported)\b|\bsupport stream(ing)?\b/i;
// The fields that icode adds, and that some services do not know.
const OPTIONAL_FIELD = /\b(stream_options|max_completion_tokens|max_tokens|store|include|prompt_cache_key)\b/;
/** The status that an error inside a stream would have had. */
const statusByKind: [RegExp, number][] = [
  [/rate_limit|resource_exhausted/i, 429],
  [/authentication|invalid_api_key/i, 401],
  [/permission/i, 403],
  [/server_error|api_error|overloaded|timeout|unavailable/i, 500],
  [/invalid|not_found|unsupported|image/i, 400],
];

export function judgeService(fault: ServiceFault, profile: ModelProfile, host: string): Verdict {
  const { message: said, kind, headers } = fault;
  const status = fault.status ?? statusByKind.find(([pattern]) => pattern.test(kind))?.[1] ?? 500;
  const file = fileOf(profile);
  if (status === 402 || QUOTA.test(said)) {
    return ["quota_exceeded", `The account at ${host} is out of credit or over its quota. Check its plan and billing.`];
  }
  if (status === 429) return ["rate_limited", `${host} is limiting the rate of requests. Try again shortly.`, true];
  if (status === 413 || isOverflow(said)) {
    const [served = Infinity, assumed] = [namedWindow(said), profile.maxContextTokens];
    if (served >= assumed) return judgeReply("context_overflow", profile, host);
    const cause = `The model profile's context window, ${assumed} tokens, is larger than the server's limit of ${served}.`;
    return ["context_overflow", `${cause} Set ${keyIn(profile, "max_context_tokens")} to ${served} or less.`];
  }
  if (FILTER.test(said)) return judgeReply("content_filter", profile, host);
  if (status === 407) return proxyLogin;
  if (status === 401 || status === 403 || BAD_KEY.test(said)) {
    if (!profile.apiKey && !profile.keyCommand)
      return ["auth_failed", `${host} wants an API key, and none was sent. Set ${keyIn(profile, "api_key")}.`];
    const source = (!profile.keyCommand && /^\{\{(\w+)\}\}$/.exec(profile.apiKey)?.[1]) || keyIn(profile, "api_key");
    return ["auth_failed", `The API key is invalid or lacks access at ${host}. Check ${source}.`];
  }
  if (status < 400) {
    const target = String(headers.location ?? "another address").replace(/[?#].*/, "");
    const cause = `${host} redirects to ${target}, and icode sends a key only to the address it was given.`;
    return ["redirected", `${cause} Check ${addressOf(profile)}.`];
  }
  if ((status < 500 || !fault.status) && UNKNOWN_MODEL.test(said)) {
    return [
      "unknown_model",
      `${host} does not offer the model "${profile.modelId}". Set ${keyIn(profile, "model_id")}.`,
    ];
  }
  if (status === 404 || status === 405) {
    const hint = profile.apiStyle === "messages" ? "leave out /v1" : "most end in /v1, and not all offer Responses";
    const next = `Check ${addressOf(profile)}: ${hint}.`;
    return ["wrong_address", `${host} has no model service at that path. ${next}`];
  }
  if (status >= 500 || status === 408 || status === 409) {
    return ["service_error", `The model service at ${host} failed or is overloaded. Try again shortly.`, true];
  }
  if (isStaleReasoning(fault)) {
    const next = `Remove thinking_block_binding or block_binding from ${file}, or start afresh with /new.`;
    return ["stale_reasoning", `${host} will not read back the model's earlier thinking. ${next}`];
  }
  return ["request_rejected", `${host} rejected the request. ${adviceOn(said, profile)}`];
}

/** The next step after a rejection, by the field that it names. */
function adviceOn(said: string, profile: ModelProfile): string {
  const file = fileOf(profile);
  if (profile.stream && NO_STREAMING.test(said)) return `If it cannot stream, add "stream: false" to ${file}.`;
  const named = new Set(said.split(/\W+/));
  const [option] =
    Object.entries(profile.chatOptions.body).find(([key, value]) => value !== null && named.has(key)) ?? [];
  if (option) return `Correct or remove ${option} under chat_options in ${file}.`;
  const field = OPTIONAL_FIELD.exec(said)?.[1];
  // With a number in it, the complaint is about the limit's size and not its name.
  return field && !(field.startsWith("max_") && /\d{4}/.test(said))
    ? `If it does not take ${field}, add "${field}: null" under chat_options in ${file}.`
    : `Check model_id, max_output_tokens and chat_options in ${file}.`;
}
