import { resolve } from "node:path";
import { IcodeError } from "../../base/problem.ts";
import { expandHome } from "../../base/tilde.ts";
import { CREDENTIAL, isOrdinary, registerKeysIn } from "../../config/credentials.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { Placeholders } from "../../config/placeholders.ts";
import type { Surroundings } from "../../tools/shell/node-child.ts";

export type { Surroundings };

const VARIABLE = /\{\{\s*([A-Za-z_]\w*)\s*\}\}/g;

export const titleOf = ({ name }: Pick<McpServer, "name">): `MCP server "${string}"` => `MCP server "${name}"`;

/** Makes secrets of a server's keys before anything runs, so that they are hidden whether or not it connects. */
export function registerSecrets(server: McpServer, { env, secrets }: Omit<Surroundings, "cwd">): void {
  const { client_secret = "" } = server.oauth;
  for (const given of [server.env, server.headers, { client_secret }]) registerKeysIn(given, env, secrets);
}

/** The settings that its transport uses, with their placeholders filled in and `cwd` made absolute. */
export async function fillIn(server: McpServer, around: Surroundings, signal: AbortSignal): Promise<McpServer> {
  const { env, secrets } = around;
  const placeholders = new Placeholders(env, secrets);
  const owner = `the ${titleOf(server)}`;
  registerSecrets(server, around);
  const variable = (name: string): string => {
    const value = env[name]?.trim();
    if (!value)
      throw new IcodeError("variable_unset", `${name} is not set, and ${owner} needs it. Set it and restart icode.`);
    if (CREDENTIAL.test(name) && !isOrdinary(name, value)) secrets.add(value);
    return value;
  };
  const plain = (text = ""): string => (server.isLiteral ? text : text.replace(VARIABLE, (_, name) => variable(name)));
  const secret = async (text: string): Promise<string> =>
    server.isLiteral
      ? text
      : placeholders.fill(
          text.replace(VARIABLE, (written, name) => (isOrdinary(name, variable(name)) ? variable(name) : written)),
          owner,
          signal,
        );
  const secretMap = async (map: Record<string, string>): Promise<Record<string, string>> => {
    const filled: [string, string][] = [];
    for (const [key, text] of Object.entries(map)) filled.push([key, await secret(text)]);
    return Object.fromEntries(filled);
  };
  if (server.transport === "stdio") {
    const [command, cwd] = [expandHome(plain(server.command), env), expandHome(plain(server.cwd), env)];
    const args = server.args.map((arg) => plain(arg));
    return { ...server, command, args, cwd: resolve(around.cwd, cwd), env: await secretMap(server.env) };
  }
  const url = URL.parse(plain(server.url));
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const message = `The url of ${owner} must be an http or https address with no password in it. Keys go in headers.`;
    throw new IcodeError("mcp_settings", message);
  }
  for (const [key, value] of url.searchParams) if (CREDENTIAL.test(key)) secrets.add(value);
  const { client_id, client_secret } = server.oauth;
  const client = { client_id: plain(client_id), client_secret: client_secret && (await secret(client_secret)) };
  return { ...server, url: url.href, headers: await secretMap(server.headers), oauth: { ...server.oauth, ...client } };
}

/** Equal for two servers that can share a connection. */
export function connectionKey(server: McpServer, { env, cwd }: Surroundings): string {
  const { name, transport, timeout, command, args, url, headers, verify_ssl, bypass_proxy, oauth } = server;
  const own =
    transport === "stdio"
      ? [command, args, server.env, resolve(cwd, expandHome(server.cwd ?? "", env))]
      : [url, headers, verify_ssl, bypass_proxy, oauth];
  return JSON.stringify([name, timeout, own]);
}
