import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join, win32 } from "node:path";
import type { Env } from "../../base/home.ts";
import type { Dialect } from "../policy/command/words.ts";

export interface Shell {
  /** Also the name of the tool, which tells the model what syntax to write. */
  name: string;
  path: string;
  /** They come before the command. */
  args: string[];
  /** Undefined if we do not parse its syntax. */
  dialect?: Dialect;
}

const powerShellArgs = ["-NoProfile", "-NonInteractive", "-Command"];
const bash = { name: "bash", args: ["--norc", "-o", "pipefail", "-c"], dialect: "bash" } satisfies Omit<Shell, "path">;
const sh = { name: "sh", args: ["-c"], dialect: "sh" } satisfies Omit<Shell, "path">;
const cmd = { name: "cmd", args: ["/d", "/s", "/c"] };
const SHELLS: Omit<Shell, "path">[] = [
  bash,
  // Start-up files could alias a read-only program. An unmatched wildcard stays as it is, as in bash.
  { name: "zsh", args: ["-f", "-o", "pipefail", "-o", "nonomatch", "-c"], dialect: "zsh" },
  sh,
  { name: "pwsh", args: powerShellArgs },
  { name: "powershell", args: powerShellArgs },
  cmd,
];

/** The user's own shell if it is one of the above; otherwise the first of the platform's that is installed. */
export function chooseShell(env: Env): Shell {
  const onWindows = process.platform === "win32";
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  const usual = onWindows ? ["pwsh.exe", "powershell.exe"] : ["bash"];
  for (const path of [env.SHELL ?? "", ...usual.flatMap((name) => folders.map((folder) => join(folder, name)))]) {
    const shell = SHELLS.find(({ name }) => name === win32.parse(path).name.toLowerCase());
    if (shell && existsSync(path)) return { ...shell, path };
  }
  return onWindows ? { ...cmd, path: env.ComSpec ?? "cmd.exe" } : { ...sh, path: "/bin/sh" };
}
