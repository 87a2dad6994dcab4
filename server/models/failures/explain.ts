import { errorText, IcodeError } from "../../base/problem.ts";
import type { Secrets } from "../../base/secrets.ts";
import type { ModelProfile } from "../../config/profile.ts";
import { ModelError } from "../model.ts";
import type { HttpResponse } from "../response.ts";
import type { Transport } from "../transport.ts";
import { ReplyFault, ServiceFault } from "./faults.ts";
import { judgeNetwork, seemsOffline } from "./network.ts";
import { namedWindow } from "./overflow.ts";
import { judgeReply } from "./reply.ts";
import { judgeService } from "./service.ts";

const MAX_DETAIL_LENGTH = 600;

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

/** For a failure that came after the service had run a tool of its own. */
export function withoutRetry({ code, message, detail }: ModelError): ModelError {
  const warning = "The service had already run a tool for this reply, and asking again may run it twice.";
  return new ModelError(code, `${message} ${warning}`, { detail });
}

function retryAfter(headers: HttpResponse["headers"]): number | undefined {
  const after = String(headers["retry-after"]);
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after) - Date.now()];
  return waits.find((ms) => Number.isFinite(ms) && ms >= 0);
}
