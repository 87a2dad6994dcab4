import { version } from "../../../package.json";
import { confirm, say } from "../../base/ask.ts";
import { printTable } from "../../base/table.ts";
import { hostAndPort } from "../address.ts";
import { findServer, requireServer } from "../control/client.ts";
import { describeTerminal } from "./choose-terminal.ts";

export async function status({ json }: { json?: boolean }): Promise<void> {
  const { token: _, ...facts } = (await requireServer(process.env)).facts;
  const { pid, page, address, reach, terminals } = facts;
  if (json) return void process.stdout.write(`${JSON.stringify(facts)}\n`);
  const lines = [
    `icode ${facts.version} is running at ${page} (process ${pid}, listening on ${hostAndPort(address.ip, address.port)}).`,
    reach.url ? `Other machines find it at ${reach.url}` : "Only this machine can reach it.",
    ...(facts.version === version ? [] : [`This command is icode ${version}. icode serve --restart would match it.`]),
  ];
  process.stdout.write(`${lines.join("\n")}\n\n`);
  printTable(
    ["Terminal", "Kind", "State", "Viewers", "Directory", "Title"],
    terminals.map(({ id, kind, running, state, viewers, cwd, name, title }) => [
      id,
      kind,
      running ? state.replace("_", " ") : "exited",
      String(viewers),
      cwd,
      name || title,
    ]),
  );
}

export async function stop({ yes }: { yes?: boolean }): Promise<number> {
  const server = await findServer(process.env);
  if (!server) {
    say("No server is running.");
    return 0;
  }
  const busy = server.facts.terminals.filter(
    ({ running, state }) => running && ["working", "needs_you"].includes(state),
  );
  for (const each of busy)
    say(`${describeTerminal(each)} is ${each.state === "working" ? "working" : "waiting for you"}.`);
  if (busy.length > 0 && !yes && !(await confirm("Stop the server anyway?"))) {
    say("The server is still running. icode serve stop --yes stops it without asking.");
    return 1;
  }
  await server.stop();
  say("Stopped. icode serve brings its terminals back.");
  return 0;
}
