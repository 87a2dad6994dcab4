import type { searchProviders } from "../../config/setting-table.ts";

export interface Query {
  text: string;
  count: number;
  allowed: string[];
  blocked: string[];
}

export interface Provider {
  /** Unset: the user must name one, and may need no key. */
  origin?: string;
  path: string;
  authorise(key: string): Record<string, string>;
  /** With `json` it is a POST. */
  ask(query: Query): { parameters?: Record<string, string>; json?: unknown };
  /** Where the list is in its answer, and what each result calls its excerpt. */
  results: string[];
  excerpt: string;
}

export const MAX_EXCERPT_CHARS = 500;

const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });
const unlessEmpty = (domains: string[]): string[] | undefined => (domains.length > 0 ? domains : undefined);

function withOperators({ text, allowed, blocked }: Query): string {
  const only = allowed.map((domain) => `site:${domain}`).join(" OR ");
  return [text, only, ...blocked.map((domain) => `-site:${domain}`)].filter(Boolean).join(" ");
}

export const providers: Record<(typeof searchProviders)[number], Provider> = {
  searxng: {
    path: "/search",
    authorise: bearer,
    ask: (query) => ({ parameters: { q: withOperators(query), format: "json" } }),
    results: ["results"],
    excerpt: "content",
  },
  brave: {
    origin: "https://api.search.brave.com",
    path: "/res/v1/web/search",
    authorise: (key) => ({ "x-subscription-token": key }),
    ask: (query) => ({ parameters: { q: withOperators(query), count: `${query.count}`, text_decorations: "false" } }),
    results: ["web", "results"],
    excerpt: "description",
  },
  tavily: {
    origin: "https://api.tavily.com",
    path: "/search",
    authorise: bearer,
    ask: ({ text, count, allowed, blocked }) => ({
      json: {
        query: text,
        max_results: count,
        include_domains: unlessEmpty(allowed),
        exclude_domains: unlessEmpty(blocked),
      },
    }),
    results: ["results"],
    excerpt: "content",
  },
  exa: {
    origin: "https://api.exa.ai",
    path: "/search",
    authorise: (key) => ({ "x-api-key": key }),
    ask: ({ text, count, allowed, blocked }) => ({
      json: {
        ...{ query: text, numResults: count, contents: { text: { maxCharacters: MAX_EXCERPT_CHARS } } },
        ...{ includeDomains: unlessEmpty(allowed), excludeDomains: unlessEmpty(blocked) },
      },
    }),
    results: ["results"],
    excerpt: "text",
  },
};
