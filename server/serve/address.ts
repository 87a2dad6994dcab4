import { lookup } from "node:dns/promises";
import { isIP, isIPv6 } from "node:net";
import { errorText, IcodeError } from "../base/problem.ts";

const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 7777;

/** How the server is to be reached, as the flags gave it. */
export interface AddressFlags {
  host?: string;
  port?: number;
  /** Absolute paths. */
  tlsCert?: string;
  tlsKey?: string;
  /** With a closing slash. */
  publicUrl?: string;
  /** Such as `/x`, or empty. */
  basePath?: string;
  allowInsecure?: boolean;
}

/** The flags with their defaults filled in. */
export interface Address extends AddressFlags {
  host: string;
  /** What `host` resolves to. */
  ip: string;
  port: number;
  basePath: string;
}

/** Refuses an address that is not this machine's kind, or that would carry the token in the clear. */
export async function resolveAddress(flags: AddressFlags): Promise<Address> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT, tlsCert, tlsKey, publicUrl, allowInsecure } = flags;
  const ip = await resolveHost(host);
  if (!isLoopback(ip) && !tlsCert && !publicUrl?.startsWith("https:") && !allowInsecure) {
    const lines = [
      `Plain HTTP on ${host} would show the token and all that you type to anyone on the network path. Instead:`,
      `  leave out --host, and tunnel from your computer: ssh -L ${port || "PORT"}:127.0.0.1:${port || "PORT"} HOST`,
      "  serve HTTPS:                                     --tls-cert FILE --tls-key FILE",
      "  name the HTTPS proxy in front of it:             --public-url https://NAME",
      "  accept the risk, on a network that you trust:    --allow-insecure",
    ];
    throw new IcodeError("insecure", lines.join("\n"));
  }
  const basePath = flags.basePath ?? (publicUrl ? new URL(publicUrl).pathname.slice(0, -1) : "");
  return { host, ip, port, tlsCert, tlsKey, publicUrl, basePath, allowInsecure };
}

async function resolveHost(host: string): Promise<string> {
  if (isIP(host)) return host;
  // Anything else would only wait for a name lookup to fail.
  if (!/^[\w.-]+$/.test(host)) throw badHost(host);
  try {
    return (await lookup(host)).address;
  } catch (error) {
    throw badHost(host, error);
  }
}

export function badHost(host: string, error?: unknown): IcodeError {
  const message = `Could not listen on ${host}. Give --host an address or name of this machine, with no scheme or port, or leave it out to use ${DEFAULT_HOST}.`;
  return new IcodeError("bad_host", message, error ? errorText(error) : undefined);
}

/** `host` may be in brackets, as it is in a URL. */
export function isLoopback(host: string): boolean {
  return /^\[?(localhost|::1|(::ffff:)?127(\.\d+){3})\]?$/i.test(host);
}

/** Whether this stands for every interface. */
export function isWildcard(ip: string): boolean {
  return /^[0.:]+$/.test(ip);
}

export function hostAndPort(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** The page's address on the server's own port, under the name `host`. */
export function pageAt(host: string, { port, tlsCert, basePath }: Address): string {
  return `${tlsCert ? "https" : "http"}://${hostAndPort(host, port)}${basePath}/`;
}

/** The page's address for the owner. `certifiedName` is one that the server's certificate was made for. */
export function ownerPage(address: Address, certifiedName?: string): string {
  const { host, ip, publicUrl } = address;
  if (publicUrl) return publicUrl;
  return pageAt(isWildcard(ip) ? (certifiedName ?? (isIPv6(ip) ? "::1" : DEFAULT_HOST)) : host, address);
}
