import * as z from "zod";
import { as, group, line, list } from "../../config/schema-parts.ts";
import { flag, type Kind, oneOf, whole } from "../../config/setting-kinds.ts";

const events = [
  "session_start",
  "session_restored",
  "session_end",
  "user_prompt_submit",
  "user_interrupt",
  "before_turn",
  "after_turn",
  "before_tool_call",
  "after_tool_call",
  "tool_error",
  "approval_requested",
  "approval_resolved",
  "sub_agent_start",
  "sub_agent_end",
  "pre_compact",
  "workflow_run_start",
  "workflow_run_end",
] as const;
export type HookEvent = (typeof events)[number];

/** Whether a hook's answer can stop what is about to happen. */
export const isGate = (event: HookEvent): boolean => event === "user_prompt_submit" || event === "before_tool_call";

const DAY_SECONDS = 86_400;
const seconds = (least: number): Kind<number> => ({
  shape: { type: "number" },
  expected: `a number of seconds from ${least} to ${DAY_SECONDS}`,
  parse: (typed) => [Number(typed || Number.NaN)].find((number) => number >= least && number <= DAY_SECONDS),
});
const exact = z.string("must be text");
const missing = { error: "is missing" };

const RUN_KEYS = { script: "path", command: "argv", shell: "shell" } as const;
const run = group({
  type: as(oneOf("script", "command", "shell")).optional(),
  path: line.optional(),
  argv: list(exact).optional(),
  shell: line.optional(),
  args: list(exact).default([]),
  env: z.record(z.string(), exact, "must hold lines of the form `NAME: value`").default({}),
  cwd: line.optional(),
}).transform((given, context) => {
  const types = (["script", "command", "shell"] as const).filter((type) => given[RUN_KEYS[type]]?.length);
  const [type] = types;
  if (type && types.length === 1 && type === (given.type ?? type)) return { ...given, type };
  const wanted = given.type ? `${RUN_KEYS[given.type]}, and no other` : "exactly one";
  context.issues.push({ code: "custom", input: given, message: `must have ${wanted} of path, argv and shell` });
  return z.NEVER;
});

const regex = exact.transform((source, context) => {
  try {
    return new RegExp(source);
  } catch {
    const message = "is not a JavaScript regular expression. Check its brackets and backslashes";
    context.issues.push({ code: "custom", input: source, message });
    return z.NEVER;
  }
});

const hook = group({
  id: z
    .string(missing)
    .trim()
    .regex(/^[^/\\\p{C}]{1,100}$/u, "must be 1 to 100 characters, with no slash"),
  event: as(oneOf(...events)),
  enabled: as(flag).default(true),
  description: line.default(""),
  run,
  match: group({
    profile: list(line).optional(),
    profiles: list(line).optional(),
    tool_kind: list(line).optional(),
    tool_name: list(line).optional(),
    args: z
      .record(z.string(), group({ equals: exact.optional(), contains: exact.optional(), regex: regex.optional() }))
      .default({}),
  }).prefault({}),
  execution: group({
    mode: as(oneOf("blocking", "async", "fire_and_forget")).optional(),
    timeout_seconds: as(seconds(0.01)).optional(),
    on_error: as(oneOf("block", "warn", "ignore")).optional(),
    detach: as(flag).default(false),
  }).prefault({}),
});
export type HookFields = z.output<typeof hook>;

/** An unknown key is a fault, since a misspelt one could keep a guard from guarding. */
export const hooksSchema = group({
  version: z.literal("1", "is of a newer format. Upgrade icode").optional(),
  settings: group({
    max_parallel_hooks: as(whole(1, 64)).optional(),
    shutdown_grace_seconds: as(seconds(0)).optional(),
  }).prefault({}),
  hooks: list(hook).default([]),
});
export type HookSettings = z.output<typeof hooksSchema>["settings"];
