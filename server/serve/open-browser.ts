import { spawn } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../base/home.ts";
import { makePrivateFolder } from "../channel/private-folder.ts";

/**
 * Opens `link` if there is a desktop. Command lines are public, so the browser gets the path of a private page that
 * redirects to it. The page is removed when the process exits.
 */
export function openBrowser(link: string, env: Env, onFailure: () => void): void {
  const opener = findOpener(env);
  if (!opener) return;
  try {
    const folder = makePrivateFolder();
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    const page = join(folder, "open.html");
    const target = link.replace(/["&<]/g, (character) => `&#${character.charCodeAt(0)};`);
    const html = `<!doctype html><title>icode</title><meta http-equiv="refresh" content="0;url=${target}">\n`;
    writeFileSync(page, html, { mode: 0o600 });
    spawn(opener, [page], { env, stdio: "ignore", detached: true })
      .on("error", onFailure)
      .on("exit", (code) => code && onFailure())
      .unref();
  } catch {
    onFailure();
  }
}

function findOpener(env: Env): string | undefined {
  if (env.SSH_CONNECTION) return undefined;
  if (process.platform === "darwin") return "open";
  return env.DISPLAY || env.WAYLAND_DISPLAY ? "xdg-open" : undefined;
}
