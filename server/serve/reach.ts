import { existsSync } from "node:fs";
import { hostname, networkInterfaces } from "node:os";
import { delimiter, join } from "node:path";
import type { Reach } from "../../shared/api.ts";
import type { ServerText } from "../../shared/server-phrases.ts";
import type { Env } from "../base/home.ts";
import { shellWord } from "../base/quoting.ts";
import { type Address, isLoopback, isWildcard, pageAt } from "./address.ts";

interface Way {
  what: ServerText;
  command: string;
}

const ORDINALS = ["first", "second", "third"];

/** Worked out afresh each time, since a laptop's addresses change. */
export function findReach(address: Address, env: Env, certifiedName?: string): Reach {
  const { host, ip, publicUrl } = address;
  if (publicUrl && !isLoopback(new URL(publicUrl).hostname)) return { url: publicUrl };
  const name = isWildcard(ip) ? (certifiedName ?? networkAddress()) : host;
  if (name && !isLoopback(ip)) return { url: pageAt(name, address) };
  const ways = waysOut(address, env);
  const choices = ways.map(({ what }, index) => `The ${ORDINALS[index]} command ${what}.`).join(" ");
  return {
    advice: `Only this machine can reach the server, so a link will not open anywhere else. ${choices} A restart keeps your terminals.`,
    commands: ways.map(({ command }) => command),
  };
}

export function tunnelCommand({ ip, port }: Address): string {
  return `ssh -N -L ${port}:${ip.includes(":") ? "[::1]" : "127.0.0.1"}:${port} ${hostname()}`;
}

function waysOut(address: Address, env: Env): Way[] {
  const { port, basePath, tlsCert, tlsKey = "" } = address;
  const restart = `icode serve --restart --detach --port ${port}${basePath && ` --base-path ${basePath}`}`;
  const tailnet: Way = {
    what: "serves it to your tailnet over HTTPS",
    command: `tailscale serve --bg ${port} && ${restart} --public-url "$(tailscale serve status | grep -om1 'https://[^ ]*')"`,
  };
  const network: Way = tlsCert
    ? {
        what: "serves it to your network over HTTPS",
        command: `${restart} --host 0.0.0.0 --tls-cert ${shellWord(tlsCert)} --tls-key ${shellWord(tlsKey)}`,
      }
    : {
        what: "serves it unencrypted, for a network that you trust",
        command: `${restart} --host 0.0.0.0 --allow-insecure`,
      };
  const tunnel: Way = { what: "is a tunnel, run by a teammate who can log in here", command: tunnelCommand(address) };
  const hasTailscale = env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, "tailscale")));
  return [...(hasTailscale && !tlsCert ? [tailnet] : []), network, tunnel];
}

/** Bridges for containers and virtual machines lead nowhere else, and nor do link-local addresses. */
function networkAddress(): string | undefined {
  return Object.entries(networkInterfaces())
    .flatMap(([name, addresses = []]) => (/^(docker|br-|veth|virbr|lxcbr|cni|vmnet)/.test(name) ? [] : addresses))
    .find(({ internal, family, address }) => !internal && family === "IPv4" && !address.startsWith("169.254."))
    ?.address;
}
