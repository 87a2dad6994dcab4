import { spawnSync } from "node:child_process";
import { loadConfig } from "../../server/agent/setup/config.ts";
import { Secrets } from "../../server/base/secrets.ts";
import { agentSchema } from "../../server/config/agent-schema.ts";
import { builtinAgents } from "../../server/config/builtin-agents.ts";
import { createToolbox } from "../../server/tools/builtins.ts";
import type { ToolEvent } from "../../server/tools/events.ts";
import type { ApprovalNeed } from "../../server/tools/policy/need.ts";
import { AgentState, SessionState } from "../../server/tools/state.ts";
import type { CallHooks } from "../../server/tools/toolbox.ts";
import { apiKey, type SandboxOptions, sandbox } from "../support/sandbox.ts";

/** A toolbox in a throw-away project. Unless a call says otherwise, every request is approved. */
export async function workshop(options: SandboxOptions & { cwd?: string; agent?: object; vision?: boolean } = {}) {
  const box = await sandbox(options);
  const secrets = new Secrets();
  secrets.add(apiKey);
  const outputDir = box.path("~/.icode/sessions/ours/output");
  const events: ToolEvent[] = [];
  const session = new SessionState(box.path("~/.icode/sessions/ours"), (event) => events.push(event));
  const state = new AgentState(session);
  const { settings } = await loadConfig({ env: box.env, secrets }, box.project);
  const tools = createToolbox(
    {
      cwd: box.path(options.cwd ?? "."),
      home: box.icodeHome,
      outputDir,
      env: box.env,
      secrets,
      imageFolder: box.path("~/.icode/sessions/ours/attachments"),
      settings,
      agent: options.agent ? agentSchema.parse({ name: "Ours", ...options.agent }) : builtinAgents[0],
      vision: options.vision ?? true,
      extraTools: [],
    },
    state,
  );
  box.defer(() => tools.close());

  async function call(name: string, args: unknown, hooks: Partial<CallHooks> = {}) {
    let need: ApprovalNeed | undefined;
    const result = await tools.run(
      { id: "call", name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
      {
        signal: new AbortController().signal,
        callId: "call",
        siblings: [],
        track: (_, act) => act(),
        onStart() {},
        onOutput() {},
        ...hooks,
        approve(asked) {
          need = asked;
          return hooks.approve?.(asked) ?? Promise.resolve({ approved: true });
        },
      },
    );
    return { ...result, need, asked: need?.concerns.map(({ kind }) => kind) ?? [] };
  }

  /** The kinds of concern that a call raises. It is never run. */
  async function judge(name: string, args: unknown) {
    const wouldRun = new Error("It would run unasked");
    const onStart = () => {
      throw wouldRun;
    };
    const result = await call(name, args, { onStart, approve: decline }).catch((error) => {
      if (error !== wouldRun) throw error;
    });
    if (result && result.status !== "declined") throw new Error(result.text);
    return result?.asked ?? [];
  }

  return Object.assign(box, { tools, call, judge, events, session, state });
}

export const decline = async () => ({ approved: false as const, message: "Declined." });

/** Approves, but only after `change` has happened. */
export const approveAfter = (change: () => unknown) => ({
  async approve() {
    await change();
    return { approved: true as const };
  },
});

/** A process that has ended but has not been reaped does not count. */
export function isRunning(pid: number) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}
