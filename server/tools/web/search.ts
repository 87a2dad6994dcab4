import { isRecord, parseJson } from "../../base/json.ts";
import { IcodeError } from "../../base/problem.ts";
import { Placeholders } from "../../config/placeholders.ts";
import { cutLine } from "../cap.ts";
import type { Outcome, Workspace } from "../tool.ts";
import { UNTRUSTED } from "./origins.ts";
import { MAX_EXCERPT_CHARS, type Query } from "./providers.ts";
import { request, withinSeconds } from "./request.ts";
import type { SearchSetup } from "./search-setup.ts";

const MAX_TITLE_CHARS = 200;
const MAX_URL_CHARS = 2000;

export async function searchWeb(
  query: Query,
  setup: SearchSetup,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<Outcome> {
  const line = (text: unknown, most: number): string =>
    typeof text === "string" ? cutLine(workspace.secrets.mask(text).replace(/\s+/g, " ").trim(), most) : "";
  const results = (await ask(query, setup, workspace, signal))
    .filter(isRecord)
    .flatMap((result) => {
      const url = URL.parse(line(result.url, MAX_URL_CHARS));
      if (!url || !/^https?:$/.test(url.protocol) || !isWanted(url, query)) return [];
      const title = line(result.title, MAX_TITLE_CHARS) || url.host;
      return { title, url: url.href, excerpt: line(result[setup.provider.excerpt], MAX_EXCERPT_CHARS) };
    })
    .slice(0, query.count);
  const listed = results.map(({ title, url, excerpt }, index) => `${index + 1}. ${title}\n${url}\n${excerpt}`.trim());
  return {
    text: listed.length > 0 ? [UNTRUSTED, ...listed].join("\n\n") : "No results. Try fewer or other words.",
    view: { kind: "links", links: results.map(({ title, url }) => ({ title, url })) },
  };
}

/** Not every service heeds the domains. */
function isWanted({ hostname }: URL, { allowed, blocked }: Query): boolean {
  const isIn = (domain: string): boolean => `.${hostname.replace(/\.$/, "")}`.endsWith(`.${domain}`);
  return (allowed.length === 0 || allowed.some(isIn)) && !blocked.some(isIn);
}

async function ask(query: Query, setup: SearchSetup, workspace: Workspace, signal: AbortSignal): Promise<unknown[]> {
  const { agent, settings, env, secrets } = workspace;
  const { provider, endpoint, trusted } = setup;
  const placeholders = new Placeholders(env, secrets, settings["llm.credential_command.ttl_seconds"]);
  const key = await placeholders.fill(setup.key, "tools.web_search.provider.api_key", signal);
  const { parameters = {}, json } = provider.ask(query);
  const url = new URL(endpoint);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  const headers = { accept: "application/json", ...(key && provider.authorise(key)) };
  const seconds = agent.tools.web_search?.timeout_seconds ?? settings["tools.web_search.timeout_seconds"];
  const { status, body } = await withinSeconds(seconds, url.host, signal, (signal) =>
    request({ url, trusted, headers, json }, env, signal),
  );

  const text = body.toString();
  const answer = parseJson(text);
  const list = provider.results.reduce((within, name) => Object(within)[name], answer);
  // Brave leaves the list out when it has found nothing.
  if (status === 200 && (Array.isArray(list) || Object(answer).type === "search"))
    return Array.isArray(list) ? list : [];
  if (status === 401 || status === 403) placeholders.forgetOutputs();
  const next =
    status === 429
      ? "Too many searches: wait before the next."
      : status >= 500
        ? "Try again later."
        : `Ask the user to check tools.web_search.provider${provider.origin ? "" : ", and that SearXNG allows the json format"}.`;
  const message = `The search service at ${url.host} answered ${status}, without results. ${next}`;
  throw new IcodeError("search_failed", message, `${UNTRUSTED}\n${cutLine(secrets.mask(text), MAX_EXCERPT_CHARS)}`);
}
