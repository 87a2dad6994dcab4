import * as z from "zod";
import { letKeysIn } from "../base/paced.ts";
import { IcodeError } from "../base/problem.ts";
import { described } from "./phrases.ts";
import { defineTool, type Outcome, type Plan } from "./tool.ts";
import { admit } from "./web/origins.ts";

const MAX_URL_CHARS = 8000;

export const webFetch = defineTool({
  name: "web_fetch",
  kind: "web_fetch",
  description: described("Read a web page as Markdown, or text, JSON or XML as it is.", "HTTPS only."),
  input: z.strictObject({ url: z.string().max(MAX_URL_CHARS) }),
  labelledBy: "url",
  plan({ url: written }, workspace): Plan {
    const url = URL.parse(written);
    if (!url) throw new IcodeError("bad_url", "That is not a URL. Give a whole one, such as https://example.com/page.");
    // Even the look-up of its name waits for approval, since a name can carry data out.
    admit(url, workspace.settings);
    return {
      findings: [{ kind: "web", text: `This contacts ${url.host}.` }],
      subject: () => ({ kind: "web", action: "fetch", target: workspace.secrets.mask(url.href), origin: url.origin }),
      basis: url.href,
      async run({ signal }): Promise<Outcome> {
        // The HTTP client and the character sets each take a while to load.
        await import("./web/request.ts");
        await letKeysIn();
        return (await import("./web/fetch.ts")).fetchPage(url, workspace, signal);
      },
    };
  },
});
