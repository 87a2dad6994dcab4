import * as z from "zod";
import { IcodeError } from "../base/problem.ts";
import { described } from "./phrases.ts";
import { defineTool, type Outcome, type Plan, type Tool } from "./tool.ts";
import type { SearchSetup } from "./web/search-setup.ts";

const MAX_SEARCHES = 20;
const MAX_QUERY_CHARS = 1000;

export function webSearch(setup: SearchSetup): Tool {
  const domains = z.array(z.string()).max(20).optional();
  return defineTool({
    name: "web_search",
    kind: "web_search",
    description: described("Search the web for titles, URLs and excerpts."),
    input: z.strictObject({
      query: z.string().trim().min(1).max(MAX_QUERY_CHARS),
      allowed_domains: domains,
      blocked_domains: domains,
      num_results: z.coerce.number().int().min(1).max(20).optional(),
    }),
    labelledBy: "query",
    plan({ query: text, allowed_domains = [], blocked_domains = [], num_results }, workspace): Plan {
      const { agent, settings, secrets, session } = workspace;
      const [allowed, blocked] = [allowed_domains.map(hostOf), blocked_domains.map(hostOf)];
      if (allowed.length > 0 && blocked.length > 0) {
        throw new IcodeError("bad_arguments", "Give allowed_domains or blocked_domains, not both.");
      }
      const refuseIfSpent = (): void => {
        const message = `This turn has had its ${MAX_SEARCHES} searches. Work with what you have found.`;
        if (session.searchesThisTurn >= MAX_SEARCHES) throw new IcodeError("too_many_searches", message);
      };
      refuseIfSpent();
      const count = num_results ?? agent.tools.web_search?.num_results ?? settings["tools.web_search.num_results"];
      // The domains leave the machine too.
      const target = secrets.mask(
        [text, ...allowed.map((host) => `+${host}`), ...blocked.map((host) => `-${host}`)].join(" "),
      );
      return {
        findings: [{ kind: "web", text: `This sends the query to ${setup.endpoint.host}.` }],
        subject: () => ({ kind: "web", action: "search", target, origin: setup.endpoint.origin }),
        basis: target,
        async run({ signal }): Promise<Outcome> {
          // The searches of one reply are all planned before any runs.
          refuseIfSpent();
          session.searchesThisTurn++;
          const { searchWeb } = await import("./web/search.ts");
          return searchWeb({ text, count, allowed, blocked }, setup, workspace, signal);
        },
      };
    },
  });
}

function hostOf(domain: string): string {
  const host = URL.parse(`https://${domain.trim().replace(/^(https?:\/\/)?(\*?\.)?/i, "")}`)?.hostname;
  if (!host) throw new IcodeError("bad_arguments", `"${domain}" is not a domain. Write it as in example.com.`);
  return host.replace(/\.$/, "");
}
