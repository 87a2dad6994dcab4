import type { Agent } from "node:http";
import type { Env } from "../../base/home.ts";
import { IcodeError } from "../../base/problem.ts";
import { proxyFor } from "../../models/proxy.ts";

const SIGNALS = ["traces", "logs", "metrics"] as const;

/** Where each signal goes. One without an address is not sent. */
export type Endpoints = Partial<Record<(typeof SIGNALS)[number], string>>;

/** Undefined if there is no collector. `setting` already has ICODE_OTEL_ENDPOINT in it. */
export function endpointsOf(env: Env, setting: string | undefined): Endpoints | undefined {
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim() || setting;
  const pairs = SIGNALS.flatMap((signal) => {
    const own = env[`OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_ENDPOINT`]?.trim();
    const given = own || base;
    if (!given) return [];
    const url = URL.parse(given);
    if (!url || !/^https?:$/.test(url.protocol)) {
      const message = `The OpenTelemetry endpoint for ${signal} is not a web address, so nothing is recorded. Write it as http://HOST:4318.`;
      throw new IcodeError("bad_setting", message);
    }
    if (!own) url.pathname = `${url.pathname.replace(/\/+$/, "")}/v1/${signal}`;
    return [[signal, url.href]];
  });
  return pairs.length ? Object.fromEntries(pairs) : undefined;
}

/** An exporter's options. The SDK does not read the proxy variables itself. */
export function routeTo(url: string, env: Env): { url: string; httpAgentOptions?(protocol: string): Promise<Agent> } {
  const proxy = proxyFor(new URL(url), env);
  if (!proxy) return { url };
  if (!URL.canParse(proxy.address))
    throw new IcodeError("bad_setting", `${proxy.variable} is not an address, so nothing is recorded. Correct it.`);
  return {
    url,
    httpAgentOptions: async (protocol): Promise<Agent> =>
      protocol === "https:"
        ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy.address, { keepAlive: true })
        : new (await import("http-proxy-agent")).HttpProxyAgent(proxy.address),
  };
}
