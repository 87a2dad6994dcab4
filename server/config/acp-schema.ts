import * as z from "zod";
import type { Wrong } from "./phrases.ts";
import { as, group, line, list } from "./schema-parts.ts";
import { flag, oneOf, whole } from "./setting-kinds.ts";

/** How many external agents lie between a process and the user. */
export const DEPTH_VARIABLE = "ICODE_ACP_SUBAGENT_DEPTH";
const DAY_SECONDS = 86_400;

const runsNothing = (text: string): boolean => !/\{\{\s*!/.test(text);
const ONLY_VARIABLES = "may hold {{NAME}} but not {{!command}}" satisfies Wrong;

/** The `acp` block of an agent's file: a program that speaks the Agent Client Protocol. */
export const acpSchema = group({
  command: z
    .string("is missing" satisfies Wrong)
    .trim()
    .min(1, "is missing" satisfies Wrong)
    .refine(runsNothing, ONLY_VARIABLES),
  args: list(z.string("must be text" satisfies Wrong)).default([]),
  env: z
    .record(
      z.string(),
      z.string("must be text" satisfies Wrong),
      "must hold lines of the form `NAME: value`" satisfies Wrong,
    )
    .refine(
      (env) => Object.keys(env).every((name) => name.toUpperCase() !== DEPTH_VARIABLE),
      `sets ${DEPTH_VARIABLE}, which is icode's own. Remove it` satisfies Wrong,
    )
    .default({}),
  cwd: line.refine(runsNothing, ONLY_VARIABLES).optional(),
  allow_external_cwd: as(flag).default(false),
  session_mode: line.optional(),
  model_id: line.optional(),
  config_options: z.record(z.string(), line, "must hold lines of the form `option: value`" satisfies Wrong).default({}),
  best_effort_options: as(flag).default(false),
  result_mode: as(oneOf("last_segment", "transcript")).default("last_segment"),
  handshake_timeout_seconds: as(whole(1, DAY_SECONDS)).default(30),
  idle_timeout_seconds: as(whole(0, DAY_SECONDS)).default(600),
});
export type AcpProfile = z.output<typeof acpSchema>;
