import { IcodeError } from "../base/problem.ts";
import type { AddressFlags } from "./address.ts";
import { type Announcement, announce } from "./banner.ts";
import type { RunningServer } from "./control/client.ts";
import type { Facts } from "./control/facts.ts";
import { givenFlags } from "./flags.ts";

type JoinOptions = AddressFlags & Pick<Announcement, "link" | "open"> & { workdir: string };

/** Finds or adds the agent terminal of a directory in a running server, and prints its link. */
export async function join(server: RunningServer, options: JoinOptions, justStarted: boolean): Promise<void> {
  const { facts } = server;
  refuseDisagreement(options, facts);
  const env = process.env as Record<string, string>;
  const body = { kind: "agent", cwd: options.workdir, env, reuse: true } as const;
  const terminal = await server.call("POST api/terminals", { body });
  const known = facts.terminals.some(({ id }) => id === terminal.id);
  const how = known ? "found" : "added";
  announce({ ...options, facts, terminal, how: justStarted ? "detached" : how });
}

function refuseDisagreement(flags: AddressFlags, { address, pid, token }: Facts): void {
  const running = givenFlags(address);
  const differences = givenFlags(flags).flatMap(({ key, words }) => {
    // Neither asks for anything in particular.
    if (key === "allowInsecure" || (key === "port" && flags.port === 0) || flags[key] === address[key]) return [];
    const has = running.find((flag) => flag.key === key)?.words.join(" ") ?? `no ${words[0]}`;
    return `${has}, not ${words.join(" ")}`;
  });
  const chosen = process.env.ICODE_SERVE_TOKEN?.trim();
  if (chosen && chosen !== token) differences.push("another token than ICODE_SERVE_TOKEN");
  if (differences.length === 0) return;
  const lines = [
    `A server is already running (process ${pid}) with ${differences.join("; ")}.`,
    "Leave that out to add this directory to it, or add --restart to replace it; its terminals will come back.",
    "For a second, separate server, set ICODE_HOME to another folder.",
  ];
  throw new IcodeError("server_differs", lines.join("\n"));
}
