import { unlessAborted, waitAtMost } from "../../base/abort.ts";
import { IcodeError, toProblem } from "../../base/problem.ts";
import type { AcpProfile } from "../../config/acp-schema.ts";
import type { CallParts } from "../calls.ts";
import { promptOf } from "../hooks/payloads.ts";
import { Link } from "./link.ts";
import { endSchema } from "./messages.ts";
import { Minutes } from "./minutes.ts";
import { choose } from "./options.ts";
import { answerPermission } from "./permission.ts";

// For it to stop its own tools, before it is stopped.
const CANCEL_MS = 500;
const MAX_LAST_WORDS = 2000;
const STOPS: Record<string, string> = {
  max_tokens: "stopped at its output limit. Give it a smaller task.",
  max_turn_requests: "stopped at its limit of steps. Give it a smaller task.",
  refusal: "refused the task. Put it another way.",
};

export interface TaskParts extends CallParts {
  acp: AcpProfile;
  /** Each of its permission requests is refused. */
  isReadOnly: boolean;
}

/** Starts the agent, gives it the journal's prompt, and ends it. Rejects unless it finishes. */
export async function runTask(parts: TaskParts, signal: AbortSignal): Promise<void> {
  const { scope, acp, changes } = parts;
  const { kit, options, emit } = scope;
  const suffix = scope.parentCallId ? undefined : options.node?.instructions;
  const text = [promptOf(scope), suffix].filter(Boolean).join("\n\n");

  const { env, secrets } = options;
  const link = await Link.start({ name: kit.agent.display_name, acp, cwd: kit.cwd, env, secrets }, signal);
  const minutes = new Minutes(scope, link.program);
  const asker = { ...parts, minutes, workdir: link.program.cwd };

  async function prompt(): Promise<string> {
    link.listen(
      {
        onUpdate: (update) => minutes.hear(update),
        onPermission: (request, withdrawn) => answerPermission(request, asker, AbortSignal.any([signal, withdrawn])),
      },
      acp.idle_timeout_seconds,
    );
    signal.throwIfAborted();
    const ending = link.request("session/prompt", { prompt: [{ type: "text", text }] }, endSchema);
    try {
      return (await unlessAborted(ending, signal)).stopReason;
    } finally {
      if (signal.aborted) link.cancel();
      await waitAtMost(
        CANCEL_MS,
        ending.catch(() => {}),
      );
      // Before the files are looked at again.
      await link.close();
    }
  }

  try {
    const { offered } = await unlessAborted(link.open(acp.handshake_timeout_seconds), signal);
    for (const error of await unlessAborted(choose(link, offered, acp), signal)) {
      emit({ type: "warning", problem: { ...toProblem(error), detail: "It goes on with its own default." } });
    }
    const stopReason = await changes.track("anything", prompt, signal);
    if (stopReason !== "end_turn") {
      const what = Object.hasOwn(STOPS, stopReason) && STOPS[stopReason];
      throw link.program.failure("external_stopped", what || "stopped before it had finished. Try again.");
    }
    minutes.conclude(acp.result_mode);
  } catch (error) {
    minutes.settleAll("interrupted");
    // Not as a reply: a retry starts over, and its answer must not be joined to this.
    const said = minutes.lastWords.slice(-MAX_LAST_WORDS).toWellFormed();
    if (!said || !(error instanceof IcodeError)) throw error;
    throw new IcodeError(error.code, error.message, `${error.detail ?? ""}\nIts last words: ${said}`.trim());
  } finally {
    await link.close();
  }
}
