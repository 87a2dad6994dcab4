import { STATUS_CODES } from "node:http";
import { decodeBuffer } from "encoding-sniffer";
import { attempt, IcodeError } from "../../base/problem.ts";
import { convert } from "../convert/convert.ts";
import { wholeOrOutline } from "../long-text.ts";
import type { Outcome, Workspace } from "../tool.ts";
import { admit, isSameSite, UNTRUSTED } from "./origins.ts";
import { MAX_BODY_MIB, request, type WebResponse, withinSeconds } from "./request.ts";

const MAX_REDIRECTS = 10;
const MAX_ERROR_CHARS = 500;
const ACCEPT = "text/markdown, text/html;q=0.9, text/*;q=0.8, application/json;q=0.8, application/xml;q=0.8, */*;q=0.1";
const TEXTUAL = /^(text\/|application\/(.+\+)?(json|xml|yaml|javascript)$|$)/;

export function fetchPage(first: URL, workspace: Workspace, signal: AbortSignal): Promise<Outcome> {
  const { agent, settings, env } = workspace;
  const seconds = agent.tools.web_fetch?.timeout_seconds ?? settings["tools.web_fetch.timeout_seconds"];
  return withinSeconds(seconds, first.host, signal, async (signal): Promise<Outcome> => {
    for (let [url, hops] = [first, 0]; hops <= MAX_REDIRECTS; hops++) {
      const response = await request({ url, trusted: admit(url, settings), headers: { accept: ACCEPT } }, env, signal);
      const isRedirect = response.status >= 300 && response.status < 400;
      const next = isRedirect && response.location && URL.parse(response.location, url.href);
      if (!next) return present(url, response, workspace, signal);
      if (!isSameSite(first, next)) {
        const text = `${url.href} redirects to another site: ${next.href}\nIt was not followed. Fetch that address if you want it.`;
        return { text, view: { kind: "summary", summary: `redirects to ${next.host}` } };
      }
      url = next;
    }
    throw new IcodeError(
      "redirect_loop",
      `${first.href} redirects more than ${MAX_REDIRECTS} times. Use another source.`,
    );
  });
}

async function present(url: URL, response: WebResponse, workspace: Workspace, signal: AbortSignal): Promise<Outcome> {
  const { status, contentType, body, cut } = response;
  const type = contentType.replace(/;.*/s, "").trim().toLowerCase();
  const raw = TEXTUAL.test(type) ? decode(body, contentType) : undefined;
  const isText = raw !== undefined && !raw.includes("\0");
  const isHtml = isText && (type ? /html/.test(type) : /^\s*<(!doctype )?html/i.test(raw));
  const text = isHtml ? await convert("page", { html: raw, name: url.href }, signal) : isText ? raw : "";
  if (status >= 300) {
    const said = text && `\n${UNTRUSTED}\n${workspace.secrets.mask(text).slice(0, MAX_ERROR_CHARS)}`;
    return { status: "failed", text: `${url.href} answered ${status} ${STATUS_CODES[status] ?? ""}.${said}` };
  }
  if (!isText) {
    const advice = "Download it with a command, then use convert_document or view_image.";
    throw new IcodeError("not_text", `${url.href} is ${type || "binary"}, not text, HTML, JSON or XML. ${advice}`);
  }
  const heading = `${url.href}${cut ? ` (only its first ${MAX_BODY_MIB} MiB)` : ""}`;
  const content = text.trim() ? wholeOrOutline(text, workspace) : "[It has no text. It may need JavaScript.]";
  const summary = `${Math.ceil(body.length / 1000)} kB` as const;
  return { text: `${heading}\n${UNTRUSTED}\n\n${content}`, view: { kind: "summary", summary } };
}

function decode(body: Buffer, contentType: string): string {
  const transportLayerEncodingLabel = /charset=["']?([\w-]+)/i.exec(contentType)?.[1];
  // It knows the names of a few character sets that it cannot decode.
  return (
    attempt(() => decodeBuffer(body, { transportLayerEncodingLabel, defaultEncoding: "utf-8" })) ?? body.toString()
  );
}
