import * as z from "zod";
import { defineTool, harmless, type Outcome, type Plan, type Tool } from "../../tools/tool.ts";
import type { Scope } from "../scope.ts";
import { isStored } from "./budget.ts";

/** Models write `block_2`, `2` and 2 alike. */
const numbered = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string());
const turn = z.coerce.number().optional();

const compressInput = z.object({ marker_id: numbered, summary: z.string().trim().min(1) });
const recallInput = z.object({ question: z.string(), compressed_context_id: numbered.optional(), turn });
const listInput = z.object({
  compressed_context_id: numbered.optional(),
  turn_from: turn,
  turn_to: turn,
  full_summaries: z.boolean().optional(),
  cursor: turn,
});
export type CompressInput = z.output<typeof compressInput>;
export type RecallInput = z.output<typeof recallInput>;
export type ListInput = z.output<typeof listInput>;

type Archive = typeof import("./archive.ts");

function planOf(act: (archive: Archive, signal: AbortSignal) => Outcome | Promise<Outcome>): Plan {
  return harmless("Work on this conversation's own history", async ({ signal }) =>
    act(await import("./archive.ts"), signal),
  );
}

/** They are there from the first request on, since a tool that came later would cost the cached prefix. */
export function contextTools(scope: Scope): Tool[] {
  const { settings } = scope;
  const compress = defineTool({
    name: "compress_context",
    kind: "context",
    description: "Replace the finished turns up to a marker (turn_N) with your summary.",
    input: compressInput,
    labelledBy: "marker_id",
    plan: (input) => planOf((archive) => archive.compress(scope, input)),
  });
  const recall = defineTool({
    name: "recall_context",
    kind: "context",
    description: "Ask about the original of a compacted block or turn.",
    input: recallInput,
    labelledBy: "question",
    plan: (input) => planOf((archive, signal) => archive.recall(scope, input, signal)),
  });
  const list = defineTool({
    name: "list_compressed_contexts",
    kind: "context",
    description: "List compacted blocks and turn markers.",
    input: listInput,
    labelledBy: "compressed_context_id",
    plan: (input) => planOf((archive) => archive.list(scope, input)),
  });
  return [
    ...(settings["context.disabled"] || isStored(scope) ? [] : [compress]),
    ...(settings["context.keep_raw_history"] ? [recall] : []),
    list,
  ];
}
