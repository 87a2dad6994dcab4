import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { loadConfig } from "../../agent/setup/config.ts";
import { printableLine } from "../../base/printable.ts";
import { fileError, IcodeError, toProblem } from "../../base/problem.ts";
import { Secrets } from "../../base/secrets.ts";
import { resolveWorkdir } from "../../base/workdir.ts";
import { printJson } from "../../run/output.ts";
import { bindAgents } from "../bindings.ts";
import { locate } from "../discovery.ts";
import { BadWorkflow, type Diagnostic, placeOf } from "../failure.ts";
import type { Graph } from "../graph/graph.ts";
import { workerFor } from "../launch.ts";
import { type Location, readSource } from "../source.ts";

function resolvePath(path: string): Location {
  try {
    const location = locate(join(realpathSync(dirname(path)), basename(path)), "workdir");
    if (location) return location;
  } catch (error) {
    throw fileError(`read ${path}`, error);
  }
  throw new IcodeError("not_a_workflow", "It is not a workflow. Name a .ts, .js or .mjs file, or a folder.");
}

/** `icode workflow validate`. It runs the top-level code and no node. Resolves with the exit code. */
export async function validateWorkflow(
  typed: string,
  { json, workdir }: { json?: boolean; workdir?: string },
): Promise<number> {
  const surroundings = { env: process.env, secrets: new Secrets(), cwd: resolveWorkdir(workdir) };
  const path = resolve(surroundings.cwd, typed);
  let stage: Diagnostic["stage"] = "resolve";
  let diagnostics: Diagnostic[] = [];
  let graph: Graph | undefined;
  try {
    const location = resolvePath(path);
    stage = "read";
    const source = await readSource(location);
    stage = "load";
    const config = await loadConfig(surroundings, surroundings.cwd);
    const worker = workerFor({ ...surroundings, source });
    graph = await worker.load().finally(() => worker.stop());
    bindAgents(graph, config, source.entry);
  } catch (error) {
    const { code, message } = toProblem(error);
    diagnostics = error instanceof BadWorkflow ? error.diagnostics : [{ stage, code, message, file: path }];
  }
  const valid = diagnostics.length === 0;
  if (json)
    printJson(process.stdout, {
      valid,
      path,
      title: graph?.title ?? null,
      nodes: graph?.nodes.length ?? null,
      diagnostics,
    });
  else {
    const lines = diagnostics.map(
      (each) => `${placeOf({ line: 1, column: 1, ...each })}: error: ${each.message} [${each.code}]`,
    );
    process.stdout.write(`${[...lines, valid ? "PASS" : "FAIL"].map(printableLine).join("\n")}\n`);
  }
  return valid ? 0 : 1;
}
