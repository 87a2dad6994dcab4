import { type StdioOptions, spawn } from "node:child_process";
import { join } from "node:path";
import { findOpener } from "../base/desktop.ts";
import { writeAtomically } from "../base/files.ts";
import type { Env } from "../base/home.ts";
import { Secrets } from "../base/secrets.ts";
import { stateFolder } from "./state-folder.ts";

/** It must outlast a command that exits at once, so it is the server that removes it, on stopping. */
export function redirectPage(env: Env): string {
  return join(stateFolder(env), "open.html");
}

/**
 * Opens `link` if there is a desktop. Command lines are public, so the browser gets the path of a private page that
 * redirects to it.
 */
export function openBrowser(link: string, token: string, stdio: StdioOptions, onFailure: () => void): void {
  const { env } = process;
  const opener = findOpener(env);
  if (!opener) return;
  const secrets = new Secrets();
  secrets.add(token);
  try {
    const target = link.replace(/["&<]/g, (character) => `&#${character.charCodeAt(0)};`);
    const html = `<!doctype html><title>icode</title><meta http-equiv="refresh" content="0;url=${target}">\n`;
    writeAtomically(redirectPage(env), html, { mode: 0o600 });
    spawn(opener, [redirectPage(env)], { env: secrets.strip(env), stdio, detached: true })
      .on("error", onFailure)
      .on("exit", (code) => code && onFailure())
      .unref();
  } catch {
    onFailure();
  }
}
