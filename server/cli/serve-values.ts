import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import { MAX_SHARE_SECONDS } from "../../shared/api.ts";
import { filled } from "./values.ts";

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

export function host(text: string): string {
  return filled(text)
    .trim()
    .replace(/^\[(.+)\]$/, "$1");
}

export function file(text: string): string {
  return resolve(filled(text));
}

/** Such as `/x`, or empty for the root. */
export function basePath(text: string): string {
  const parts = filled(text).trim().split("/").filter(Boolean);
  if (parts.some((part) => !/^[\w.~@-]+$/.test(part) || /^\.\.?$/.test(part))) {
    throw new InvalidArgumentError("Give a path such as /icode, made of letters, digits and . _ ~ @ -");
  }
  // With these, there would be no telling whether a proxy had taken the prefix off.
  if (/^(api|assets|healthz)$/.test(parts.join("/"))) {
    throw new InvalidArgumentError("icode uses that path itself. Choose another, such as /icode.");
  }
  return parts.map((part) => `/${part}`).join("");
}

/** With a closing slash. */
export function publicUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new InvalidArgumentError("Give the page's address and no more, such as https://dev.example.com/icode/");
  }
  return `${url.origin}${basePath(url.pathname)}/`;
}

export function lifetimeSeconds(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  const seconds = Math.round(Number(amount) * Number(UNIT_SECONDS[unit]));
  if (seconds >= 1 && seconds <= MAX_SHARE_SECONDS) return seconds;
  throw new InvalidArgumentError("Give a time from 1s to 365d, such as 30s, 10m, 2h or 7d.");
}

/** Ctrl with H, I, J, M or [ cannot be told from Backspace, Tab, Enter or Esc. */
export function controlKey(text: string): string {
  const key = /^(?:ctrl[+-]|\^)([a-gkln-z\]\\])$/.exec(text.trim().toLowerCase())?.[1];
  if (key) return `ctrl+${key}`;
  throw new InvalidArgumentError("Give Ctrl with ] or \\ or a letter other than H, I, J and M, such as ctrl+g.");
}
