import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "../../base/home.ts";
import { sameName } from "../../config/config-file.ts";
import { toolKinds } from "../../tools/result.ts";
import { argvOf, scriptOf, TEMPLATE, templates } from "./command.ts";
import { type Diagnostic, fault, type Hook, type HooksFile } from "./file.ts";

const HAS_TOOL = /^(before_tool_call|after_tool_call|tool_error|approval_\w+)$/;

const warning = (...parts: Parameters<typeof fault>): Diagnostic => ({ ...fault(...parts), severity: "warning" });

/** All that is wrong with a file, or would not do what its author meant. It runs nothing. */
export function lintHooks({ faults, hooks }: HooksFile, env: Env, agents: string[]): Diagnostic[] {
  return [...faults, ...hooks.flatMap((hook) => lintHook(hook, env, agents))].sort((a, b) => a.line - b.line);
}

/** What keeps a hook from ever matching. */
export function lintMatch({ event, match, lineOf }: Hook): Diagnostic[] {
  const found: Diagnostic[] = [];
  const warn = (key: string, code: string, why: string): void =>
    void found.push(warning(lineOf(key), code, `${why}, so it never matches`));
  if (!HAS_TOOL.test(event) && (match.tool_kind || match.tool_name || Object.keys(match.args).length))
    warn("match", "never_matches", `${event} has no tool`);
  for (const key of ["profile", "profiles", "tool_kind", "tool_name"] as const)
    if (match[key]?.length === 0) warn(`match.${key}`, "never_matches", `${key} is empty`);
  for (const kind of match.tool_kind ?? []) {
    if (!/^extension\./i.test(kind) && !toolKinds.some((each) => sameName(each, kind)))
      warn("match.tool_kind", "unknown_kind", `"${kind}" is not a kind of tool`);
  }
  return found;
}

function lintHook(hook: Hook, env: Env, agents: string[]): Diagnostic[] {
  const { run, match, execution, lineOf } = hook;
  const found: Diagnostic[] = [];
  const warn = (key: string, code: string, message: string): void =>
    void found.push(warning(lineOf(key), code, message));

  const [program = ""] = argvOf(hook, env);
  if (run.type === "script" && !existsSync(scriptOf(hook, env)))
    found.push(fault(lineOf("run.path"), "missing_script", `${scriptOf(hook, env)} does not exist`));
  else if (!isInstalled(program, env)) warn("run", "missing_program", `${program} is not installed, or not in PATH`);
  for (const [key, value] of [
    ["cwd", run.cwd ?? ""],
    ...Object.entries(run.env).map(([name, each]) => [`env.${name}`, each]),
  ]) {
    for (const [all, name = ""] of (value ?? "").matchAll(TEMPLATE))
      if (!templates.has(name))
        warn(`run.${key}`, "unknown_template", `${all} is none of ${[...templates.keys()].join(", ")}`);
  }

  found.push(...lintMatch(hook));
  for (const key of ["profile", "profiles"] as const) {
    for (const name of match[key] ?? [])
      if (!agents.some((each) => sameName(each, name)))
        warn(`match.${key}`, "unknown_profile", `no agent is named ${name}`);
  }

  const useless = (key: string, why: string): void => warn(key, "no_effect", `${key} has no effect: ${why}`);
  if (execution.on_error === "block" && hook.onError !== "block")
    useless("execution.on_error", "only a blocking gate can block");
  if (execution.detach && !hook.detaches) useless("execution.detach", "it needs the mode fire_and_forget");
  if (execution.timeout_seconds && hook.detaches) useless("execution.timeout_seconds", "the hook is detached");
  if (run.type === "shell" && run.args.length) useless("run.args", "put them into the shell text");
  return found;
}

function isInstalled(program: string, env: Env): boolean {
  // A relative path depends on where the session will be.
  if (/[/\\]/.test(program)) return !isAbsolute(program) || existsSync(program);
  return (env.PATH ?? "")
    .split(delimiter)
    .some((folder) => [program, `${program}.exe`].some((name) => existsSync(join(folder, name))));
}
