import type { SessionSummary } from "./protocol.ts";

/** Whether the text is in its id, title or directory, in any letter case. */
export function mentions({ id, title, cwd }: SessionSummary, text: string): boolean {
  return `${id}\n${id.replaceAll("-", "")}\n${title}\n${cwd}`.toLowerCase().includes(text.trim().toLowerCase());
}

/** In local time, as in `2026-03-09 14:05`. */
export function dateOf(timeMs: number): string {
  const local = new Date(timeMs - new Date(timeMs).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

export function sizeOf(bytes: number): string {
  if (bytes < 999_500) return `${Math.max(1, Math.round(bytes / 1e3))} kB`;
  return bytes < 999_950_000 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
