import { variablesIn } from "../../config/placeholders.ts";
import type { ToolboxOptions } from "../toolbox.ts";
import { type Provider, providers } from "./providers.ts";

export interface SearchSetup {
  provider: Provider;
  endpoint: URL;
  /** Whether the user wrote the endpoint, which then need not be public. */
  trusted: boolean;
  /** May hold placeholders. Empty: none is sent. */
  key: string;
}

/** Where searches go, or what is wrong. A profile's provider replaces the settings' whole, so no key goes astray. */
export function searchSetup({ agent, settings, env }: ToolboxOptions): SearchSetup | string {
  const {
    type,
    endpoint,
    api_key: key = "",
  } = agent.tools.web_search?.provider ?? {
    type: settings["tools.web_search.provider.type"],
    endpoint: settings["tools.web_search.provider.endpoint"],
    api_key: settings["tools.web_search.provider.api_key"],
  };
  const setting = (name: string): string => `tools.web_search.provider.${name}`;
  if (!type) return `Set ${setting("type")} to one of ${Object.keys(providers).join(", ")}.`;
  const provider = providers[type];
  const url = URL.parse(endpoint || provider.origin || "");
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    return `Set ${setting("endpoint")} to the service's address, such as https://search.example.com.`;
  }
  if (!key && !endpoint) return `Set ${setting("api_key")}.`;
  const unset = variablesIn(key).find((name) => !env[name]?.trim());
  if (unset) return `Set the variable ${unset}, which ${setting("api_key")} names, and restart icode.`;
  const path = url.pathname.replace(/\/+$/, "");
  url.pathname = path.endsWith("/search") ? path : path + provider.path;
  return { provider, endpoint: url, trusted: Boolean(endpoint), key };
}
