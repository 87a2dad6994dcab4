import type { Env } from "../../base/home.ts";
import type { Secrets } from "../../base/secrets.ts";
import type { HookEvent } from "../../extensions/hooks/schema.ts";
import { hookSources } from "../../extensions/hooks/sources.ts";
import type { Emit } from "../protocol.ts";
import type { Config } from "../setup/config.ts";

type WorkflowEvent = Extract<HookEvent, `session_${"start" | "end"}` | `workflow_${string}`>;

export interface WorkflowHooks {
  /** Never rejects. */
  fire(event: WorkflowEvent, more?: Record<string, unknown>, signal?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** The hooks of a workflow's session, which has no agent of its own. Undefined if there are none. */
export async function workflowHooks(parts: {
  env: Env;
  secrets: Secrets;
  config: Config;
  cwd: string;
  sessionId: string;
  emit: Emit;
}): Promise<WorkflowHooks | undefined> {
  const { env, config, cwd, sessionId, emit } = parts;
  if (!hookSources(env, config.project).length) return undefined;
  const rules = new (await import("./rules.ts")).Rules(parts, emit);
  rules.load(cwd, config.project, false);
  const { runner } = rules;
  return {
    async fire(event, more, signal): Promise<void> {
      await runner.fire({ event, session_id: sessionId, session_kind: "workflow", profile: "", cwd, ...more }, signal);
      if (event === "workflow_run_end") await runner.settle(signal);
    },
    close: () => runner.close(),
  };
}
