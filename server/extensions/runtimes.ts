import { extname } from "node:path";
import type { Launch } from "../tools/shell/launch.ts";

const RUNTIMES: Record<string, string[]> = {
  ".py": [process.platform === "win32" ? "python" : "python3"],
  ".sh": ["bash"],
  ".ps1": ["pwsh", "-NoProfile", "-NonInteractive", "-File"],
  ".js": [process.execPath],
  ".mjs": [process.execPath],
  ".cjs": [process.execPath],
};

/** A command that no shell reads, as `launch` takes it: with its last argument apart, so it must have one. */
export function withoutShell(argv: string[]): Pick<Launch, "shell" | "command"> {
  const [path = "", ...args] = argv.length > 1 ? argv : ["env", ...argv];
  return { shell: { name: path, path, args: args.slice(0, -1) }, command: args.at(-1) ?? "" };
}

/** The command that runs a script. One of a kind that is not known runs by itself. */
export function scriptArgv(path: string, args: string[]): string[] {
  return [...(RUNTIMES[extname(path).toLowerCase()] ?? []), path, ...args];
}
