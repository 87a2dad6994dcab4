import { readFileSync } from "node:fs";
import * as z from "zod";
import { digest } from "../base/digest.ts";
import type { Env } from "../base/home.ts";
import { attempt } from "../base/problem.ts";
import { readStored, saveStored } from "../base/stored.ts";
import { projectRecordPath } from "../config/trust.ts";
import type { Graph } from "./graph/graph.ts";
import type { Location, Source } from "./source.ts";

/** The same source may do something else on another Node, or with another version of the builder. */
const RUNTIME = `node ${process.versions.node.split(".")[0]}, workflows 1`;

const VERSION = 1;
const recordSchema = z.object({
  version: z.literal(VERSION),
  path: z.string(),
  source: z.string(),
  graph: z.string(),
  runtime: z.string(),
  title: z.string(),
});

const recordPath = (env: Env, path: string): string => projectRecordPath(env, "trust/workflows", path);

/** With a damaged one the user is asked, which mends it. */
function readRecord(env: Env, path: string): z.infer<typeof recordSchema> | undefined {
  return recordSchema.safeParse(readStored(recordPath(env, path), VERSION)).data;
}

/** Before it is loaded its graph is not known, so the question is asked twice. */
export function isTrusted(env: Env, { origin, path, hash }: Source, graph?: Graph): boolean {
  if (origin === "builtin") return true;
  const record = readRecord(env, path);
  const isSame = record?.path === path && record.source === hash && record.runtime === RUNTIME;
  return isSame && (!graph || record.graph === digest(JSON.stringify(graph)));
}

export function trustWorkflow(env: Env, { origin, path, hash }: Source, graph: Graph): void {
  if (origin === "builtin") return;
  readRecord(env, path);
  const record = {
    version: VERSION,
    path,
    source: hash,
    graph: digest(JSON.stringify(graph)),
    runtime: RUNTIME,
    title: graph.title,
  };
  saveStored(recordPath(env, path), record, { action: `remember that ${path} is trusted` });
}

/** Its title as far as that is known without running it. */
export function knownTitle(env: Env, { origin, path, entry }: Location): string {
  if (origin !== "builtin") return attempt(() => readRecord(env, path))?.title ?? "";
  return /new WorkflowBuilder\("([^"]+)"/.exec(readFileSync(entry, "utf8"))?.[1] ?? "";
}
