import {
  InsufficientScopeError,
  OAuthClientFlowError,
  OAuthError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { errorText, IcodeError } from "../../base/problem.ts";
import type { ProblemCode } from "../../base/problem-codes.ts";
import type { Secrets } from "../../base/secrets.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { titleOf } from "./settings.ts";

const MAX_DETAIL_CHARS = 2000;

export const statusOf = (error: unknown): number | undefined =>
  error instanceof SdkHttpError ? error.status : undefined;

export const hasOwnAuthorization = ({ headers }: McpServer): boolean =>
  Object.keys(headers).some((name) => name.toLowerCase() === "authorization");

/** Whatever the SDK threw, as a cause and a next step. `stderr` may say why a server kept silent. */
export function explain(error: unknown, server: McpServer, secrets: Secrets, stderr = ""): IcodeError {
  const tidy = (text: string | undefined): string | undefined =>
    (text && secrets.mask(text).trim().slice(0, MAX_DETAIL_CHARS)) || undefined;
  if (error instanceof IcodeError) return new IcodeError(error.code, secrets.mask(error.message), tidy(error.detail));
  const said = (code: ProblemCode, what: string, detail: string = errorText(error)): IcodeError =>
    new IcodeError(code, `The ${titleOf(server)} ${what}`, tidy(detail));
  const status = statusOf(error);
  if (status === 401 || error instanceof UnauthorizedError || error instanceof InsufficientScopeError) {
    if (hasOwnAuthorization(server)) return said("mcp_refused", "refused its Authorization header. Check the key.");
    const name = /^[\w.-]+$/.test(server.name) ? server.name : JSON.stringify(server.name);
    return said("mcp_sign_in", `needs you to sign in: use /agents mcp, or run \`icode mcp login ${name}\`.`, "");
  }
  if (error instanceof OAuthError || error instanceof OAuthClientFlowError) {
    return said("mcp_sign_in_failed", "did not accept the sign-in. Check its oauth settings, and sign in again.");
  }
  if (status && status >= 300 && status < 400) {
    return said(
      "mcp_redirected",
      "redirects to an address that icode does not follow. If you trust it, make it the url.",
    );
  }
  if (status) return said("mcp_http", `answered with HTTP ${status}. Check its url and headers, or try again later.`);
  if (error instanceof ProtocolError) return said("mcp_error", "answered with an error.");
  const code = error instanceof SdkError ? error.code : undefined;
  if (code === SdkErrorCode.RequestTimeout) {
    return said("mcp_timeout", `did not answer within ${server.timeout} s. Try again, or raise its timeout.`, stderr);
  }
  if (code === SdkErrorCode.ConnectionClosed || code === SdkErrorCode.NotConnected) {
    return said("mcp_closed", "was disconnected before it answered. The next call connects again.", "");
  }
  return said("mcp_nonsense", `gave an answer that icode cannot use. Check its ${server.url ? "url" : "command"}.`);
}
