import { createInterface, type Interface } from "node:readline";
import { loadConfig } from "../agent/setup/config.ts";
import { printable } from "../base/printable.ts";
import { IcodeError, toError } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import { Secrets } from "../base/secrets.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { findAgent } from "../config/agents.ts";
import { sameName } from "../config/config-file.ts";
import { type McpServer, mcpServerSchema } from "../config/mcp-schema.ts";
import { type Invitation, signIn, signOut } from "../extensions/mcp/oauth/sign-in.ts";
import { type Surroundings, titleOf } from "../extensions/mcp/settings.ts";
import { tryServer } from "../extensions/mcp/trial.ts";

const { env } = process;
const say = (text: string): void => void process.stdout.write(`${printable(text)}\n`);
// A signal ends the process, and a server with it.
const { signal } = new AbortController();

async function find(wanted: string, agent: string | undefined): Promise<[McpServer, Surroundings]> {
  const around = { env, secrets: new Secrets(), cwd: resolveWorkdir(undefined) };
  const { agents: loaded } = await loadConfig(around, around.cwd);
  for (const problem of loaded.warnings) printProblem("warning", problem);
  const servers = (agent ? [findAgent(loaded, agent)] : loaded.agents).flatMap(({ tools }) => tools.mcp);
  const server =
    servers.find(({ name, url }) => sameName(name, wanted) || url === wanted) ??
    mcpServerSchema.safeParse({ name: wanted, transport: "http", url: wanted }).data;
  if (!server) {
    const names = [...new Set(servers.map(({ name }) => name))].join(", ");
    const next = names ? `Use one of: ${names}.` : "Add one with /agents mcp.";
    throw new IcodeError("mcp_not_found", `There is no MCP server "${wanted}". ${next}`);
  }
  return [server, around];
}

export async function test(wanted: string, agent?: string): Promise<void> {
  const { report, problem } = await tryServer(...(await find(wanted, agent)), signal);
  if (!report) throw toError(problem);
  const { identity, protocol, capabilities, tools, prompts, instructions } = report;
  say(`Connected to ${identity}, with protocol ${protocol}.`);
  const lists = { Capabilities: capabilities, Tools: tools, Prompts: prompts };
  for (const [title, names] of Object.entries(lists)) say(`${title}: ${names.join(", ") || "none"}`);
  if (instructions) say(`Instructions:\n${instructions}`);
}

export async function login(wanted: string, agent?: string): Promise<void> {
  const [server, around] = await find(wanted, agent);
  let input: Interface | undefined;
  const invite = ({ url, paste }: Invitation): void => {
    say(`Open this address in a browser, and sign in:\n\n${url}\n`);
    say("A browser on another machine ends at a page that does not load. Paste that page's address here.");
    input = createInterface({ input: process.stdin }).on("line", (line) => {
      if (line.trim() && !paste(line)) say("That is not it. Copy all of the address bar, and paste again.");
    });
  };
  await signIn(server, around, invite, signal).finally(() => input?.close());
  say(`Signed in to the ${titleOf(server)}.`);
}

export async function logout(wanted: string, agent?: string): Promise<void> {
  const [server, around] = await find(wanted, agent);
  const wasIn = await signOut(server, around, signal);
  say(`${wasIn ? "Signed out of" : "You were not signed in to"} the ${titleOf(server)}.`);
}
