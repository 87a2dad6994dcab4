import type { Secrets } from "../../base/secrets.ts";

const CREDENTIAL = "auth|key|token(?!s)|secret|cookie|passw";
const credentialName = new RegExp(CREDENTIAL, "i");
// As in `"X-Api-Key": "…"`, `?key=…`, `--token …` and `https://user:…@`.
const credentialWithin = new RegExp(
  `((?:${CREDENTIAL})[\\w-]{0,40}(?:["']\\s*:\\s*["']|=)|--[\\w-]{0,40}(?:${CREDENTIAL}) |://[^\\s/:@]{1,200}:(?=[^\\s/@]{1,500}@))([^"'&@]*)`,
  "gi",
);
// One that is still being typed counts.
const PLACEHOLDER = /(\{\{.*?(?:\}\}|$)|^\{$)/;

export function namesCredential(name: string): boolean {
  return credentialName.test(name);
}

/** A placeholder says where a secret comes from, and so may be shown. */
function dots(text: string): string {
  return text
    .split(PLACEHOLDER)
    .map((part, index) => (index % 2 ? part : "•".repeat(part.length)))
    .join("");
}

/** The text, just as long, with dots for whatever is or may be a secret. */
export function veil(text: string, isCredential: boolean, secrets: Secrets): string {
  const veiled = isCredential ? dots(text) : text.replace(credentialWithin, (_, name, value) => name + dots(value));
  const masked = secrets.mask(veiled);
  if (masked === veiled) return veiled;
  let [start, after] = [0, 0];
  while (masked[start] === veiled[start]) start++;
  while (start + after < veiled.length && masked.at(-1 - after) === veiled.at(-1 - after)) after++;
  return veiled.slice(0, start) + "•".repeat(veiled.length - start - after) + veiled.slice(veiled.length - after);
}
