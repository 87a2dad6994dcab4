import { existsSync } from "node:fs";
import { join } from "node:path";
import { configHome, type Env } from "../base/home.ts";
import type { Problem } from "../base/problem.ts";
import { ConfigFault, locate, readConfigText } from "./config-file.ts";
import { type Setting, type Settings, settingTable } from "./setting-table.ts";

export type { Settings };

/** What one source says, by dotted key. `where` names the place, for a warning. */
export type Layer = Map<string, { value: unknown; where: string }>;

export interface LoadedSettings {
  settings: Settings;
  warnings: Problem[];
  /** By path. A file that is broken at the next load keeps what it said at this one. */
  files: Map<string, Layer>;
}

export interface SettingSources {
  /** A trusted project's file, with the very text that was trusted. */
  project?: { path: string; text: string };
  previous?: LoadedSettings;
}

const table: [string, Setting<unknown>][] = Object.entries(settingTable);

export function settingsPath(env: Env): string {
  return join(configHome(env), "settings.yaml");
}

/** For each key, the first sound value of the environment, the project's file and the user's, or else the default. */
export async function loadSettings(env: Env, { project, previous }: SettingSources = {}): Promise<LoadedSettings> {
  const warnings: Problem[] = [];
  const warn = (message: string): void => void warnings.push({ code: "bad_setting", message });
  const files = new Map<string, Layer>();
  const userPath = settingsPath(env);
  let brokenText = "";
  for (const path of [project?.path, existsSync(userPath) && userPath]) {
    if (!path) continue;
    // Most launches have no file, and so never load the parser.
    const { parseSettings } = await import("./settings-file.ts");
    const ofProject = path === project?.path;
    let text = "";
    try {
      text = ofProject ? project.text : readConfigText(path);
      files.set(path, parseSettings(path, text, ofProject, warn));
    } catch (error) {
      if (!(error instanceof ConfigFault)) throw error;
      const kept = previous?.files.get(path);
      if (kept) files.set(path, kept);
      else if (!ofProject) brokenText = text;
      warn(`${locate(path, error)} ${kept ? "Its last good settings still apply." : "None of its settings apply."}`);
    }
  }

  const layers = [fromVariables(env), ...files.values()];
  const settle = (key: string, { kind, fallback, strict, envInverts, whenBad }: Setting<unknown>): unknown => {
    for (const layer of layers) {
      const said = layer.get(key);
      if (!said) continue;
      const value = kind.parse(said.value);
      if (value !== undefined) return envInverts && layer === layers[0] ? !value : value;
      warn(`${said.where} ${whenBad ? "cannot be read" : "is ignored"}. Set it to ${kind.expected}.`);
      if (whenBad) return whenBad;
      if (strict) break;
    }
    // A file that cannot be parsed may still have been meant to set the limit.
    return whenBad && brokenText.includes(key.replace(/^.*\./, "")) ? whenBad : fallback;
  };
  const settings = Object.fromEntries(table.map(([key, each]) => [key, settle(key, each)])) as Settings;
  return { settings, warnings, files };
}

function fromVariables(env: Env): Layer {
  const layer: Layer = new Map();
  for (const [key, { env: suffix }] of table) {
    const value = suffix && env[`ICODE_${suffix}`]?.trim();
    if (value) layer.set(key, { value, where: `ICODE_${suffix}=${value}` });
  }
  return layer;
}
