import type { Env } from "../../base/home.ts";
import type { Secrets } from "../../base/secrets.ts";
import { registerKeysIn } from "../../config/credentials.ts";
import { registerSecrets as registerModelKeys } from "../../config/model-profiles.ts";
import { readStoredToken } from "../../config/serve-token.ts";
import { registerTokens } from "../../extensions/mcp/oauth/store.ts";
import { registerSecrets as registerServerKeys } from "../../extensions/mcp/settings.ts";
import type { Config } from "./config.ts";

/** Every key that the user's files name, in use or not. Whatever starts a process or shows text comes after this. */
export function registerKeys({ settings, models, agents: { agents } }: Config, env: Env, secrets: Secrets): void {
  secrets.add(env.ICODE_SERVE_TOKEN?.trim());
  secrets.add(readStoredToken(env));
  registerModelKeys(models.profiles, env, secrets);
  const searchKeys = agents.map(({ tools }) => tools.web_search?.provider?.api_key);
  for (const key of [settings["tools.web_search.provider.api_key"], ...searchKeys])
    if (key) registerKeysIn({ key }, env, secrets);
  for (const { acp } of agents) if (acp) registerKeysIn(acp.env, env, secrets);
  const servers = agents.flatMap(({ tools }) => tools.mcp);
  for (const server of servers) registerServerKeys(server, { env, secrets });
  if (servers.some(({ transport }) => transport === "http")) registerTokens({ env, secrets });
  // With telemetry off they are meant for the user's own programs.
  if (!settings["otel.enabled"]) return;
  for (const [name, value] of Object.entries(env))
    if (/^OTEL_EXPORTER_OTLP_(\w+_)?HEADERS$/.test(name)) secrets.add(value);
}
