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

/** Linux takes no single argument over 128 KiB. */
export const MAX_COMMAND_BYTES = 120_000;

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

const searchPath = (env: Env): string[] => (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);

/** The user's own shell if it is one of the above; otherwise the first of the platform's that is installed. */
export function chooseShell(env: Env): Shell {
  const onWindows = process.platform === "win32";
  const folders = searchPath(env);
  const usual = onWindows ? ["pwsh.exe", "powershell.exe"] : ["bash"];
  for (const path of [env.SHELL ?? "", ...usual.flatMap((name) => folders.map((folder) => join(folder, name)))]) {
    const shell = SHELLS.find(({ name }) => name === win32.parse(path).name.toLowerCase());
    if (shell && existsSync(path)) return { ...shell, path };
  }
  return onWindows ? { ...cmd, path: env.ComSpec ?? "cmd.exe" } : { ...sh, path: "/bin/sh" };
}

/** Those that an agent gets a tool for: the chosen one and, on Windows, Git Bash if it is installed. */
export function offeredShells(env: Env): Shell[] {
  const chosen = chooseShell(env);
  if (process.platform !== "win32") return [chosen];
  // Git puts only its `cmd` folder on the path. A `bash.exe` that is on it is usually WSL's.
  const besideGit = searchPath(env).flatMap((folder) =>
    existsSync(join(folder, "git.exe")) ? join(folder, "..") : [],
  );
  const roots = [...besideGit, ...(env.ProgramFiles ? [join(env.ProgramFiles, "Git")] : [])];
  const path = roots.map((root) => join(root, "bin", "bash.exe")).find((each) => existsSync(each));
  // It writes paths as `/c/…`, which the rules for files cannot follow, so it has no dialect and every command asks.
  return path ? [chosen, { name: "git_bash", path, args: bash.args }] : [chosen];
}
