import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { printableLine } from "../base/printable.ts";
import { isLoopback } from "./gate.ts";

/** The link that opens the terminal. The token is in the fragment, which a browser never sends. */
export function ownerLink(host: string, port: number, token: string): string {
  const name = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}/#token=${token}`;
}

export interface BannerFacts {
  link: string;
  workdir: string;
  bound: AddressInfo;
  overSsh: boolean;
  colour: boolean;
}

export function banner({ link, workdir, bound, overSsh, colour }: BannerFacts): string {
  const paint = (sgr: number, text: string): string => (colour ? `\x1b[${sgr}m${text}\x1b[0m` : text);
  const tunnel = `ssh -L ${bound.port}:127.0.0.1:${bound.port} ${hostname()}`;
  const exposed = [
    paint(33, `Warning: listening on ${bound.address} over plain HTTP. Anyone on the network path can read`),
    paint(33, "the token and all that you type. The safe way is to leave out --host and use an SSH tunnel:"),
    `  ${tunnel}`,
    "",
  ];
  const remote = overSsh ? [`From your own computer, first run: ${tunnel}`, ""] : [];
  const lines = [
    "",
    `${paint(1, "icode")} is serving ${printableLine(workdir)}`,
    "",
    paint(36, link),
    "",
    ...(isLoopback(bound.address) ? remote : exposed),
    paint(2, "Whoever has this link can run commands as you."),
    paint(2, "Work goes on when the tab is closed. Ctrl+C stops the server."),
    "",
  ];
  return lines.map((line) => (line ? `  ${line}\n` : "\n")).join("");
}
