import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";

function contentSecurityPolicy(inlineScripts: string[]): string {
  const hashes = inlineScripts.map((script) => ` 'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return [
    "default-src 'none'",
    `script-src 'self'${hashes.join("")}`,
    // xterm.js writes its measurements and colours into style elements and attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** For every response. */
export const SAFE_HEADERS: Record<string, string> = {
  "content-security-policy": contentSecurityPolicy([]),
  "cross-origin-resource-policy": "same-origin",
  // Not `no-referrer`, under which a browser sends `Origin: null` with the page's own requests.
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "cache-control": "no-store",
};

/** What differs for the file at `path` in the built page, which may be a compressed copy. */
export function pageHeaders(pageFolder: string, path: string): Record<string, string> {
  if (path.startsWith(join(pageFolder, "assets") + sep)) {
    return { "cache-control": "public, max-age=31536000, immutable" };
  }
  // Read each time, so that the page still loads after an upgrade under a running server.
  const html = readFileSync(join(pageFolder, "index.html"), "utf8");
  const scripts = [...html.matchAll(/<script[^>]*>(.*?)<\/script>/gs)].flatMap(([, script]) => script || []);
  return { "cache-control": "no-cache", "content-security-policy": contentSecurityPolicy(scripts) };
}
