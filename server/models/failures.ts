import { networkInterfaces } from "node:os";
import { isRecord } from "../base/json.ts";
import { errorCode, errorText, IcodeError } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import type { ModelProfile } from "../config/profile.ts";
import { providers } from "../config/providers.ts";
import { ModelError } from "./model.ts";
import { isOverflow, namedWindow } from "./overflow.ts";
import type { HttpResponse, Transport } from "./transport.ts";

const MAX_DETAIL_LENGTH = 600;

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

/** `code`, the cause and the next step, and whether trying again may help. */
type Verdict = [code: string, message: string, transient?: boolean];

/** Any failure of a request, in plain words. */
export function explain(error: unknown, profile: ModelProfile, transport: Transport, secrets: Secrets): ModelError {
  if (error instanceof IcodeError) return new ModelError(error.code, error.message, { detail: error.detail });
  const { host } = new URL(profile.baseUrl);
  const [code, verdict, transient] =
    error instanceof ServiceFault
      ? judgeService(error, profile, host)
      : error instanceof ReplyFault
        ? judgeReply(error.reason, profile, host)
        : judgeNetwork(error, profile, host, transport);
  const isOffline = /^(dns_failed|network_unreachable)$/.test(code) && seemsOffline();
  const message = isOffline ? `This machine seems to have no network connection. ${verdict}` : verdict;
  const original = error instanceof AggregateError ? error.errors.map(errorText).join("; ") : errorText(error);
  // Masked before it is shortened, which could leave a part of a key that no longer matches.
  const detail = secrets.mask(original).replace(/\s+/g, " ").trim().slice(0, MAX_DETAIL_LENGTH).toWellFormed();
  const retryAfterMs = error instanceof ServiceFault ? retryAfter(error.headers) : undefined;
  const windowTokens = code === "context_overflow" ? namedWindow(original) : undefined;
  return new ModelError(code, secrets.mask(message), {
    detail: detail || undefined,
    transient,
    retryAfterMs,
    windowTokens,
  });
}

const fileOf = ({ path }: ModelProfile): string => path ?? "a model profile";
// What the same keys are called in models.json.
const jsonKeys = {
  base_url: "baseUrl",
  api_key: "apiKey",
  model_id: "the model's id",
  max_context_tokens: "contextWindow",
};
const keyIn = (profile: ModelProfile, key: keyof typeof jsonKeys): string =>
  `${profile.path?.endsWith(".json") ? jsonKeys[key] : key} in ${fileOf(profile)}`;
const addressOf = (profile: ModelProfile): string =>
  profile.path ? keyIn(profile, "base_url") : providers[profile.provider].baseUrlVariable;

const QUOTA =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance|insufficient (balance|credits)|spend limit|usage limits/i;
// Gemini says so with a 400.
const BAD_KEY = /API key not valid|pass a valid API key/i;
const FILTER = /content_filter|data_inspection_failed|content_policy|content management policy/i;
const UNKNOWN_MODEL =
  /model_not_found|\bmodel\b.{0,120}(not found|not exist)|(unknown|invalid|no such|not a valid) model\b|not_found_error: model:/i;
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

/** Whether a service refuses signed or encrypted reasoning that it made itself. */
export function isStaleReasoning({ message }: ServiceFault): boolean {
  return /invalid\W+(signature|data)\W+in\W+(redacted_)?thinking|thinking\W+blocks.{0,60}cannot be modified|invalid_encrypted_content|encrypted content.{0,200}could not be|(corrupted|invalid) thought.signature/i.test(
    message,
  );
}

function judgeService(fault: ServiceFault, profile: ModelProfile, host: string): Verdict {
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
  if (profile.stream && /\bstream(ing)?\b.{0,40}\b(not|unsupported)\b|\bsupport stream(ing)?\b/i.test(said)) {
    return ["request_rejected", `${host} rejected the request. If it cannot stream, add "stream: false" to ${file}.`];
  }
  const option = Object.keys(profile.chatOptions.body).find((key) => said.split(/\W+/).includes(key));
  if (option && profile.chatOptions.body[option] !== null) {
    return [
      "request_rejected",
      `${host} rejected the request. Correct or remove ${option} under chat_options in ${file}.`,
    ];
  }
  const field = OPTIONAL_FIELD.exec(said)?.[1];
  const next =
    field && !(field.startsWith("max_") && /\d{4}/.test(said))
      ? `If it does not take ${field}, add "${field}: null" under chat_options in ${file}.`
      : `Check model_id, max_output_tokens and chat_options in ${file}.`;
  return ["request_rejected", `${host} rejected the request. ${next}`];
}

function judgeReply(reason: ReplyFault["reason"], profile: ModelProfile, host: string): Verdict {
  switch (reason) {
    case "content_filter":
      return [reason, "The model or its content filter refused to reply. Rephrase the request."];
    case "context_overflow": {
      const next = `Check that ${keyIn(profile, "max_context_tokens")} matches the model, then use /compact or /new.`;
      return [reason, `The request exceeds the model's context window. ${next}`];
    }
    case "empty_reply":
      return [reason, `${host} sent an empty reply. Try again. If it goes on, check ${addressOf(profile)}.`, true];
    case "reply_interrupted":
      return [reason, `The reply from ${host} broke off before it was finished. Try again.`, true];
    case "reply_too_large":
      return [reason, `${host} sent more than the limit of 64 MiB without finishing. Check ${addressOf(profile)}.`];
    case "bad_reply": {
      const next = `Check ${addressOf(profile)}, the API style, and any gateway in between.`;
      return [reason, `${host} answered with something that is not a model's reply. ${next}`];
    }
  }
}

const proxyLogin: Verdict = [
  "proxy_auth",
  "The proxy requires authentication. Put the user name and password in its address: http://user:password@host:port.",
];

function judgeNetwork(error: unknown, profile: ModelProfile, host: string, transport: Transport): Verdict {
  const code = errorCode(error) ?? "";
  const file = fileOf(profile);
  // An address that has never answered is far more likely mistyped than down for a moment.
  const wasUp = transport.hasAnswered();
  if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code)) {
    const next = `Check the network, or raise http_read_timeout in ${file} for a slow model.`;
    return ["timeout", `${host} sent nothing for ${profile.readTimeoutMs / 1000} s. ${next}`, true];
  }
  if (/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH|HPE_INVALID_EOF_STATE)$/.test(code)) {
    return ["connection_lost", `The connection to ${host} was lost. Check the network and try again.`, true];
  }
  if (code === "ERR_SSL_WRONG_VERSION_NUMBER" || code === "ERR_SSL_PACKET_LENGTH_TOO_LONG") {
    return ["tls_failed", `${host} does not speak HTTPS. Check ${addressOf(profile)}: it may need http://.`];
  }
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) {
    const next = "If it or a proxy has a private certificate, name that authority's file in NODE_EXTRA_CA_CERTS.";
    return ["tls_failed", `Could not make a secure connection to ${host}. ${next}`];
  }
  const isUnreachable = /^(ECONNREFUSED|ENOTFOUND|EAI_\w+|E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL)$/.test(code);
  const isTimeout = code === "UND_ERR_CONNECT_TIMEOUT" || code === "ETIMEDOUT";
  const proxyStatus = /^Proxy \w+ .*\((\d+)\)/.exec(errorText(error))?.[1];
  if (proxyStatus === "407") return proxyLogin;
  if (transport.proxyVariable && (isUnreachable || isTimeout || proxyStatus)) {
    const cause = `Could not reach ${host} through the proxy in ${transport.proxyVariable}.`;
    return ["proxy_failed", `${cause} Check the proxy, or set bypass_proxy: true in ${file}.`, wasUp];
  }
  if (isTimeout) return ["timeout", `Connecting to ${host} timed out. Check the network, firewall or VPN.`, true];
  if (code === "ECONNREFUSED") {
    const next = `Check that the service is running, and ${addressOf(profile)}.`;
    return ["connection_refused", `${host} refused the connection. ${next}`, wasUp];
  }
  if (/^(ENOTFOUND|EAI_)/.test(code)) {
    return ["dns_failed", `Could not resolve ${host}. Check the network and DNS, and ${addressOf(profile)}.`, wasUp];
  }
  if (isUnreachable) return ["network_unreachable", `There is no route to ${host}. Check the network or VPN.`, wasUp];
  if (code === "UND_ERR_INVALID_ARG" || code === "UND_ERR_NOT_SUPPORTED") {
    return ["bad_header", `A header cannot be sent. Check http_headers in ${file}.`];
  }
  return judgeReply("bad_reply", profile, host);
}

function seemsOffline(): boolean {
  try {
    return Object.values(networkInterfaces())
      .flat()
      .every((each) => !each || each.internal || /^(fe80:|169\.254\.)/.test(each.address));
  } catch {
    // Some sandboxes do not let a program ask.
    return false;
  }
}

function retryAfter(headers: HttpResponse["headers"]): number | undefined {
  const after = String(headers["retry-after"]);
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after) - Date.now()];
  return waits.find((ms) => Number.isFinite(ms) && ms >= 0);
}
