import type { StdioOptions } from "node:child_process";
import type { TerminalInfo } from "../../shared/protocol.ts";
import { printableLine } from "../base/printable.ts";
import { hostAndPort, isLoopback } from "./address.ts";
import { type Facts, ownerLink } from "./control/facts.ts";
import { openBrowser } from "./open-browser.ts";
import { tunnelCommand } from "./reach.ts";

const ENDINGS = {
  serving: "Work goes on when the tab is closed. Ctrl+C stops the server.",
  detached: "The server runs in the background. icode serve stop ends it.",
  added: "This is a new terminal in the server that was already running.",
  found: "The running server already had this terminal, which keeps the environment that it started with.",
};

export interface Announcement {
  facts: Facts;
  terminal: TerminalInfo;
  how: keyof typeof ENDINGS;
  /** Whether to print the token. */
  link: boolean;
  /** Whether to open a browser. */
  open: boolean;
}

/** `stdio` is for the program that opens the browser. */
export function announce(announcement: Announcement, stdio: StdioOptions = "ignore"): void {
  const { stdout, env } = process;
  const { facts, terminal, open } = announcement;
  stdout.write(
    banner(announcement, { overSsh: Boolean(env.SSH_CONNECTION), colour: stdout.isTTY && stdout.hasColors() }),
  );
  const failed = (): void => void stdout.write("  No browser opened. Paste the link into one.\n\n");
  if (open) openBrowser(ownerLink(facts, terminal.id), facts.token, stdio, failed);
}

export function banner(
  { facts, terminal, how, link }: Announcement,
  { overSsh, colour }: { overSsh: boolean; colour: boolean },
): string {
  const paint = (sgr: number, text: string): string => (colour ? `\x1b[${sgr}m${text}\x1b[0m` : text);
  const { address, reach, page } = facts;
  const { ip, port, publicUrl } = address;
  const warning = [
    "Warning: the server is reached over plain HTTP. Anyone on the network path can read the token",
    "and all that you type. An SSH tunnel, --tls-cert or an HTTPS proxy would be safe.",
  ];
  const notes = [
    ...(publicUrl ? [`Listening on ${hostAndPort(ip, port)} for the proxy.`] : []),
    ...(reach.url && reach.url !== page ? [`Other machines find it at ${reach.url}`] : []),
    ...(reach.url?.startsWith("http:") ? warning.map((line) => paint(33, line)) : []),
    ...(overSsh && !publicUrl && isLoopback(ip)
      ? [`From your own computer, first run: ${tunnelCommand(address)}`]
      : []),
  ];
  const lines = [
    "",
    `${paint(1, "icode")} is serving ${printableLine(terminal.cwd)}`,
    "",
    paint(36, ownerLink({ ...facts, token: link ? facts.token : undefined }, terminal.id)),
    "",
    ...(notes.length ? [...notes, ""] : []),
    paint(
      2,
      link ? "Whoever has this link can run commands as you." : "icode serve url prints the link that signs you in.",
    ),
    paint(2, ENDINGS[how]),
    "",
  ];
  return lines.map((line) => (line ? `  ${line}\n` : "\n")).join("");
}
