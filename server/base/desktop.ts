import type { Env } from "./home.ts";

/** The program that opens a file or folder on this machine's desktop, if the user is at one. */
export function findOpener(env: Env): string | undefined {
  if (env.SSH_CONNECTION) return undefined;
  if (process.platform === "darwin") return "open";
  return env.DISPLAY || env.WAYLAND_DISPLAY ? "xdg-open" : undefined;
}
