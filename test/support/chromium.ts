import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const SHELL = "chromium-headless-shell";
const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const macApps = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/**
 * `light` prefers Chromium's headless shell, where it is installed. That is the engine without the browser around it:
 * a tab costs a quarter as much, but there are no notifications and no app can be installed.
 */
export function findChromium(light = false): string {
  const { CHROMIUM, PATH = "" } = process.env;
  const onPath = (name: string): string[] => PATH.split(delimiter).map((folder) => join(folder, name));
  const usual = [...(light ? onPath(SHELL) : []), ...names.flatMap(onPath), ...macApps];
  const found = (CHROMIUM ? [CHROMIUM, ...onPath(CHROMIUM)] : usual).find(existsSync);
  if (found) return found;
  throw new Error(
    `${CHROMIUM || "Chromium"} was not found. Install it (on Debian: apt-get install chromium), or set CHROMIUM to its path.`,
  );
}

/** The system's Chromium, headless, with the features that call home turned off. */
export function launchChromium(args: string[] = [], light = false): Promise<Browser> {
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);
  return chromium.launch({ executablePath: findChromium(light), args: [...quiet, "--no-first-run", ...args] });
}
