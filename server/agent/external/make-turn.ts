import { toProblem } from "../../base/problem.ts";
import { type AgentProfile, isReadOnly } from "../../config/agents.ts";
import { Turn, type TurnParts } from "../turn.ts";

const INTERRUPTED = { outcome: "interrupted" } as const;

export type AnyTurn = Pick<Turn, "run" | "interrupt" | "cutStep">;

/** A turn of our own loop, or of the external agent that the profile names. A sub-agent has a `caller`. */
export function makeTurn(parts: TurnParts, caller?: AgentProfile): AnyTurn {
  const { scope, addons, isNew = true } = parts;
  const { acp } = scope.kit.agent;
  if (!acp) return new Turn(parts);
  const onlyReads = caller !== undefined && isReadOnly(caller);
  const controller = new AbortController();
  const { signal } = controller;
  return {
    interrupt: (): void => controller.abort(),
    // Its steps are its own affair.
    cutStep: (): void => {},
    async run(): Promise<void> {
      const startedMs = Date.now();
      scope.emit({ type: "activity", activity: { kind: "tools" } });
      const end = await addons
        .tell({ type: "turn_start", scope, isNew }, signal)
        .then(async () => (await import("./task.ts")).runTask({ ...parts, acp, isReadOnly: onlyReads }, signal))
        .then(
          () => ({ outcome: "done" }) as const,
          (error) => (signal.aborted ? INTERRUPTED : ({ outcome: "failed", problem: toProblem(error) } as const)),
        );
      await addons.tell({ type: "turn_end", scope, ...end }, signal);
      scope.journal.endTurn({ ...end, durationMs: Date.now() - startedMs });
    },
  };
}
