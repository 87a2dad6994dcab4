import { dirname, resolve } from "node:path";
import { configHome, type Env } from "../../base/home.ts";
import { expandHome } from "../../base/tilde.ts";
import { chooseShell } from "../../tools/shell/choose.ts";
import { scriptArgv } from "../runtimes.ts";
import type { Hook } from "./file.ts";
import type { Payload } from "./match.ts";

export const TEMPLATE = /\$\{(\w+)\}/g;
export const templates: ReadonlyMap<string, (payload: Payload, env: Env) => string> = new Map([
  ["workspace_cwd", ({ cwd }: Payload): string => cwd],
  ["icode_home", (_: Payload, env: Env): string => configHome(env)],
  ["session_id", ({ session_id }: Payload): string => session_id],
  ["profile", ({ profile }: Payload): string => profile],
]);

export function scriptOf({ run, source }: Hook, env: Env): string {
  return resolve(dirname(source.path), expandHome(run.path ?? "", env));
}

export function argvOf(hook: Hook, env: Env): string[] {
  const { type, argv = [], args, shell = "" } = hook.run;
  if (type === "command") return [...argv, ...args];
  if (type === "shell") {
    // The same file must mean the same to everyone, whatever their own shell.
    const { path, args: flags } = chooseShell({ ...env, SHELL: undefined });
    return [path, ...flags, shell];
  }
  return scriptArgv(scriptOf(hook, env), args);
}

export function surroundingsOf({ run, id }: Hook, payload: Payload, env: Env): { workdir: string; env: Env } {
  const expand = (text: string): string =>
    text.replace(TEMPLATE, (all, name) => templates.get(name)?.(payload, env) ?? all);
  const own = Object.fromEntries(Object.entries(run.env).map(([name, value]) => [name, expand(value)]));
  return {
    workdir: resolve(payload.cwd, expandHome(expand(run.cwd ?? "."), env)),
    // Python's cache, written beside a project's script, would end the trust in it.
    env: { ...env, PYTHONDONTWRITEBYTECODE: "1", ...own, ICODE_HOOK_ID: id, ICODE_HOOK_EVENT: payload.event },
  };
}
