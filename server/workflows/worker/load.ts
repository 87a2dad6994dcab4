import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isRecord } from "../../base/json.ts";
import { describe, type Place, placeIn } from "../../base/modules/faults.ts";
import { installHooks, loader } from "../../base/modules/install.ts";
import type { Diagnostic } from "../failure.ts";
import type { Built, GraphError } from "../graph/draft.ts";
import type { Load } from "./messages.ts";

const MAX_CHECKED_FILES = 20;

/** Runs the workflow's top-level code. */
export async function loadWorkflow({ path, entry }: Load): Promise<Built | Diagnostic> {
  installHooks(path, "workflows");
  try {
    const { workflow } = await import(/* @vite-ignore */ pathToFileURL(entry).href);
    if (isRecord(workflow) && workflow.conditions instanceof Map) return workflow as unknown as Built;
    const message = "It exports no workflow. End it with `export const workflow = builder.build()`.";
    return { stage: "load", code: "no_workflow", message, file: entry };
  } catch (error) {
    const isSyntax = error instanceof SyntaxError || (error as Error | undefined)?.name === "SyntaxError";
    const place = placeIn(error, path) ?? (isSyntax ? findSyntaxError(path, entry) : undefined) ?? { file: entry };
    const isGraph = error instanceof Error && error.name === "GraphError";
    const code = isGraph ? (error as GraphError).code : isSyntax ? "syntax_error" : "load_failed";
    return { stage: isGraph ? "graph" : "load", code, message: describe(error), ...place };
  }
}

/** Node tells the place of a module's syntax error only as it dies of it, so another one is asked. */
function findSyntaxError(path: string, entry: string): Place | undefined {
  const names = path === entry ? [] : readdirSync(path, { recursive: true, encoding: "utf8" });
  const scripts = names.filter((name) => /\.m?[jt]s$/i.test(name) && !name.includes("node_modules"));
  for (const file of new Set([entry, ...scripts.slice(0, MAX_CHECKED_FILES).map((name) => join(path, name))])) {
    try {
      const input = loader().runnable(file, "");
      const { stderr } = spawnSync(process.execPath, ["--check", "--input-type=module"], { input, encoding: "utf8" });
      const [, line, indent] = /^\[stdin\]:(\d+)\n.*\r?\n([ \t]*)/.exec(stderr) ?? [];
      if (line) return { file, line: Number(line), column: (indent?.length ?? 0) + 1 };
    } catch {
      // Its error would have come with a place, so it is not the one.
    }
  }
  return undefined;
}
