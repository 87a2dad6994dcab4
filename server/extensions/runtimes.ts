import { extname } from "node:path";

const RUNTIMES: Record<string, string[]> = {
  ".py": [process.platform === "win32" ? "python" : "python3"],
  ".sh": ["bash"],
  ".ps1": ["pwsh", "-NoProfile", "-NonInteractive", "-File"],
  ".js": [process.execPath],
  ".mjs": [process.execPath],
  ".cjs": [process.execPath],
};

/** The command that runs a script. One of a kind that is not known runs by itself. */
export function scriptArgv(path: string, args: string[]): string[] {
  return [...(RUNTIMES[extname(path).toLowerCase()] ?? []), path, ...args];
}
