import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const macApps = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

export function findChromium(): string {
  const { CHROMIUM, PATH = "" } = process.env;
  const onPath = (name: string): string[] => PATH.split(delimiter).map((folder) => join(folder, name));
  const found = (CHROMIUM ? [CHROMIUM, ...onPath(CHROMIUM)] : [...names.flatMap(onPath), ...macApps]).find(existsSync);
  if (found) return found;
  throw new Error(
    `${CHROMIUM || "Chromium"} was not found. Install it (on Debian: apt-get install chromium), or set CHROMIUM to its path.`,
  );
}

/** The system's Chromium, headless, with the features that call home turned off. */
export function launchChromium(args: string[] = []): Promise<Browser> {
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);
  return chromium.launch({ executablePath: findChromium(), args: [...quiet, "--no-first-run", ...args] });
}
