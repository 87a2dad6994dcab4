import type { Dispatcher } from "undici";
import type { Env } from "../base/home.ts";
import { letKeysIn } from "../base/paced.ts";
import type { ModelProfile } from "../config/profile.ts";
import { onread } from "./gulps.ts";
import { ModelError } from "./model.ts";
import { proxyFor } from "./proxy.ts";
import { dispatch, type HttpResponse } from "./response.ts";

const LIMITS = {
  // Outlasts most tool calls and approvals, so that the next step needs no new handshake.
  keepAliveTimeout: 55_000,
  // Node's usual. Left unsaid, undici would load node:http to ask.
  maxHeaderSize: 16 * 1024,
};

const answeredOrigins = new Set<string>();

/** The way to one profile's service. It follows no redirect, and its idle connections keep no process alive. */
export interface Transport {
  /** The variable that names the proxy in use. */
  proxyVariable: string | undefined;
  /** Whether the address has answered since this process started. */
  hasAnswered(): boolean;
  /** A POST, or without a body a GET. */
  send(
    path: string,
    headers: Record<string, string>,
    body: Buffer | undefined,
    signal: AbortSignal,
  ): Promise<HttpResponse>;
}

export async function openTransport(profile: ModelProfile, env: Env): Promise<Transport> {
  const url = new URL(profile.baseUrl);
  const { origin, search } = url;
  const proxy = profile.bypassProxy ? undefined : proxyFor(url, env);
  const connect = { timeout: profile.connectTimeoutMs, rejectUnauthorized: profile.verifySsl, autoSelectFamily: true };
  // A first request loads much code, and the HTTP client is the most of it.
  await letKeysIn();
  const dispatcher = proxy
    ? await throughProxy(proxy, connect)
    : new (await import("undici/lib/dispatcher/pool.js")).default(origin, {
        connect: { ...connect, onread },
        ...LIMITS,
      });
  // Both count from the last byte received.
  const timeouts = { headersTimeout: profile.readTimeoutMs, bodyTimeout: profile.readTimeoutMs };

  return {
    proxyVariable: proxy?.variable,
    hasAnswered: (): boolean => answeredOrigins.has(origin),
    async send(path, headers, body, signal): Promise<HttpResponse> {
      // undici frees a connection one turn of the event loop after its reply. Any sooner, it would open another.
      await new Promise(setImmediate);
      signal.throwIfAborted();
      const method = body ? ("POST" as const) : ("GET" as const);
      const options = { origin, path: path + search, method, headers, body, ...timeouts };
      return dispatch(dispatcher, options, signal, () => answeredOrigins.add(origin));
    },
  };
}

async function throughProxy(
  { variable, address }: { variable: string; address: string },
  tls: { timeout: number; rejectUnauthorized: boolean },
): Promise<Dispatcher> {
  const { ProxyAgent } = await import("undici");
  try {
    // Many proxies allow a tunnel only for HTTPS.
    const options = {
      proxyTunnel: false,
      requestTls: { ...tls, onread },
      proxyTls: tls,
      ...LIMITS,
    };
    return new ProxyAgent({ uri: address, ...options });
  } catch {
    const next = "Correct it, or set bypass_proxy: true in the model profile.";
    throw new ModelError("proxy_failed", `${variable} is not the address of an HTTP or HTTPS proxy. ${next}`);
  }
}
