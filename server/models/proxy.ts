import type { Env } from "../base/home.ts";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;

/** The proxy that the usual variables name for an address. A proxy cannot reach this machine's loopback. */
export function proxyFor(url: URL, env: Env): { variable: string; address: string } | undefined {
  if (LOOPBACK.test(url.hostname)) return undefined;
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  const covers = (entry: string): boolean => {
    const domain = `.${entry.replace(/^\*?\./, "")}`;
    return entry === "*" || [url.hostname, `${url.hostname}:${port}`].some((host) => `.${host}`.endsWith(domain));
  };
  if (exempt.filter(Boolean).some(covers)) return undefined;
  for (const variable of [`${url.protocol.slice(0, -1)}_proxy`, "all_proxy"].flatMap((n) => [n, n.toUpperCase()])) {
    const address = env[variable]?.trim();
    if (address) return { variable, address: address.includes("://") ? address : `http://${address}` };
  }
  return undefined;
}
