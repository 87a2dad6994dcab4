import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { errorText, IcodeError } from "../../base/problem.ts";

/** Not this machine, a private network, a cloud's metadata service, or another address wrapped in IPv6. */
export function isPublic(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.range() !== "unicast") return false;
  // Azure's host agent has an address in public space. All of IPv6 that is in use for the internet starts with 001.
  return parsed.kind() === "ipv4" ? parsed.toString() !== "168.63.129.16" : parsed.match(ipaddr.parseCIDR("2000::/3"));
}

/** Where the URL's host is. Unless it is `trusted`, every answer must be public. */
export async function addressesOf(url: URL, trusted: boolean): Promise<string[]> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const addresses = isIP(host) ? [host] : await resolve(host);
  if (trusted || addresses.every(isPublic)) return addresses;
  const next = `The user can allow it by adding ${url.origin} to tools.web_fetch.private_origins.`;
  throw new IcodeError("private_address", `${url.hostname} is not a public address, so it was not contacted. ${next}`);
}

async function resolve(host: string): Promise<string[]> {
  try {
    return (await lookup(host, { all: true })).map(({ address }) => address);
  } catch (error) {
    throw new IcodeError("unknown_host", `The name ${host} could not be found. Check its spelling.`, errorText(error));
  }
}
