import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { LINK_PARAMETERS, SOCKET_PATH } from "../../shared/protocol.ts";
import { IcodeError } from "../base/problem.ts";
import { likelyTerminals } from "../serve/commands/choose-terminal.ts";
import { connectToServer, requireServer } from "../serve/control/client.ts";

/** A terminal to join, and the way to it. */
export interface Target {
  /** Of the WebSocket. */
  url: URL;
  token: string;
  terminal?: string;
  /** In place of the network. */
  connect?(): Socket;
}

/** `link` is undefined for the local server, and `-` for a link on standard input. */
export async function findTarget(link: string | undefined, terminal: string | undefined): Promise<Target> {
  if (link !== undefined) {
    const target = parseLink(link === "-" ? await readLink() : link);
    return { ...target, terminal: terminal ?? target.terminal };
  }
  const { token, terminals } = (await requireServer(process.env)).facts;
  return {
    url: new URL(SOCKET_PATH, "http://localhost/"),
    token,
    terminal: likelyTerminals(terminals, terminal)[0]?.id,
    connect: (): Socket => connectToServer(process.env),
  };
}

/** Its errors never repeat the link, which may hold a token. */
export function parseLink(link: string): Target {
  // Chat programs and mail put links in brackets or quotes.
  const page = URL.parse(link.trim().replace(/^[<"']|[>"']$/g, ""));
  if (!page || !/^https?:$/.test(page.protocol)) {
    throw new IcodeError("bad_link", "That is not a link. Give all of one, in quotes, from http:// or https:// on.");
  }
  const token = /[#&]token=([\w.~-]+)/.exec(page.hash)?.[1];
  if (!token) {
    const advice = "Give all of it, in quotes, or leave it out to join the server on this machine.";
    throw new IcodeError("bad_link", `That link does not end in #token=… ${advice}`);
  }
  if (!page.pathname.endsWith("/")) page.pathname += "/";
  const terminal = page.searchParams.get(LINK_PARAMETERS.terminal) ?? undefined;
  return { url: new URL(SOCKET_PATH, page), token, terminal };
}

async function readLink(): Promise<string> {
  const { stdin, stderr } = process;
  // As a terminal with its output thrown away, readline takes the link without showing it.
  const output = new Writable({ write: (_chunk, _encoding, done): void => done() });
  const lines = createInterface({ input: stdin, output, terminal: Boolean(stdin.isTTY) });
  if (stdin.isTTY) stderr.write("Paste the link (it is not shown): ");
  try {
    for await (const line of lines) if (line.trim()) return line;
    return "";
  } finally {
    lines.close();
    if (stdin.isTTY) stderr.write("\n");
  }
}
