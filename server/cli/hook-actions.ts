import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { configHome } from "../base/home.ts";
import { printableLine } from "../base/printable.ts";
import { printTable } from "../base/table.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { loadAgents } from "../config/agents.ts";
import { hooksFileIn, readProject } from "../config/trust.ts";
import { scriptOf } from "../extensions/hooks/command.ts";
import { type Hook, readHooksFile } from "../extensions/hooks/file.ts";
import { lintHooks } from "../extensions/hooks/lint.ts";
import { type HookSource, hookSources } from "../extensions/hooks/sources.ts";
import { printJson } from "../run/output.ts";

interface Options {
  workdir?: string;
  json?: boolean;
}

const { env } = process;
const say = (text: string): void => void process.stdout.write(`${printableLine(text)}\n`);

/** An untrusted project's too, since reading runs nothing. */
function allSources(workdir: string | undefined): { sources: HookSource[]; trusted: boolean } {
  const project = readProject(env, resolveWorkdir(workdir));
  return { sources: hookSources(env, project && { ...project, trusted: true }), trusted: project?.trusted ?? false };
}

/** Arguments, variables and shell text may hold a secret. */
const programOf = (hook: Hook): string =>
  hook.run.type === "script" ? scriptOf(hook, env) : hook.run.type === "command" ? `${hook.run.argv?.[0]}` : "(shell)";

export function listHooks({ workdir, json }: Options): void {
  const { sources, trusted } = allSources(workdir);
  const files = sources.map(readHooksFile).map(({ source: { origin, path }, faults, hooks }) => ({
    ...{ source: origin, path },
    state: faults.length ? "invalid" : origin === "project" && !trusted ? "untrusted" : "loaded",
    hooks: hooks.map((hook) => {
      const { id, event, enabled, mode, description, run } = hook;
      return { id, event, enabled, mode, description, type: run.type, program: programOf(hook) };
    }),
  }));
  if (json) {
    printJson(process.stdout, { files });
    return;
  }
  if (!files.length) say(`There are no hooks. Write some in ${join(configHome(env), "hooks", "hooks.yaml")}.`);
  const advice: Record<string, string> = { invalid: ": run `icode hook validate`", untrusted: ": run `icode trust`" };
  for (const [index, { source, path, state, hooks }] of files.entries()) {
    if (index) say("");
    say(`${path} (${source}, ${state}${advice[state] ?? ""})`);
    const rows = hooks.map(({ id, event, enabled, mode, program }) => [
      id,
      event,
      enabled ? mode : "disabled",
      program,
    ]);
    if (rows.length) printTable(["ID", "Event", "Mode", "Runs"], rows);
  }
}

/** Resolves with the exit code. */
export async function validateHooks(given: string | undefined, { workdir, json }: Options): Promise<number> {
  const sources: HookSource[] =
    given === undefined
      ? allSources(workdir).sources
      : [{ origin: "global", path: fileAt(resolve(resolveWorkdir(workdir), given)) }];
  const agents = (await loadAgents(env)).agents.map(({ name }) => name);
  const diagnostics = sources.flatMap((source) =>
    lintHooks(readHooksFile(source), env, agents).map((diagnostic) => ({ file: source.path, ...diagnostic })),
  );
  const ok = !diagnostics.some(({ severity }) => severity === "error");
  if (json) printJson(process.stdout, { ok, files: sources.map(({ path }) => path), diagnostics });
  else {
    if (!sources.length) say("There is no hooks file.");
    for (const { file, line, severity, message, code } of diagnostics)
      say(`${file}:${line}: ${severity}: ${message} [${code}]`);
    say(ok ? "PASS" : "FAIL");
  }
  return ok ? 0 : 1;
}

/** The path may also be a hooks folder, or the folder above one. */
function fileAt(path: string): string {
  const within = existsSync(join(path, "hooks"))
    ? path
    : join(dirname(path), "hooks") === path
      ? dirname(path)
      : undefined;
  return (within && hooksFileIn(within)) || path;
}
