import os from "node:os";
import { errorCode, errorText } from "../../base/problem.ts";
import type { ModelProfile } from "../../config/profile.ts";
import type { Transport } from "../transport.ts";
import { judgeReply } from "./reply.ts";
import { addressOf, fileOf, proxyLogin, type Verdict } from "./verdict.ts";

export function judgeNetwork(error: unknown, profile: ModelProfile, host: string, transport: Transport): Verdict {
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

export function seemsOffline(): boolean {
  try {
    return Object.values(os.networkInterfaces())
      .flat()
      .every((each) => !each || each.internal || /^(fe80:|169\.254\.)/.test(each.address));
  } catch {
    // Some sandboxes do not let a program ask.
    return false;
  }
}
