import { log } from "../../base/log.ts";
import type { Problem } from "../../base/problem.ts";
import type { Entry } from "../../sessions/entries.ts";
import type { Emit } from "../protocol.ts";

const told = ({ message, detail }: Problem): string => (detail ? `${message} ${detail}` : message);

/** A listener that writes to the process's log what is worth looking up later. */
export function logEvents(): Emit {
  /** The calls of the latest reply. */
  let calls = new Map<string, string>();

  function logEntry(entry: Entry): void {
    if (entry.type === "reply") {
      const { reply, labels } = entry;
      calls = new Map(reply.calls.map(({ id, name }, index) => [id, `${name} ${labels[index]?.target ?? ""}`.trim()]));
    } else if (entry.type === "tool_result") {
      const { callId, result, durationMs } = entry;
      const text = `${result.status} in ${Math.round(durationMs)} ms: ${calls.get(callId) ?? callId}`;
      log.write(result.status === "failed" ? "warning" : "info", "tool", text);
    } else if (entry.type === "turn_end") {
      const { outcome, problem, durationMs } = entry;
      const text = `${outcome} in ${Math.round(durationMs)} ms`;
      log.write(problem ? "error" : "info", "turn", problem ? `${text}: ${told(problem)}` : text);
    }
  }

  return (event) => {
    if (event.type === "entry") logEntry(event.entry);
    else if (event.type === "warning") log.write("warning", "icode", told(event.problem));
    else if (event.type === "opened") log.write("info", "session", `${event.session.shortId} in ${event.session.cwd}`);
    else if (event.type === "activity" && event.activity.kind === "retry") {
      const { attempt, maxAttempts, problem } = event.activity;
      log.write("warning", "retry", `${attempt} of ${maxAttempts}: ${told(problem)}`);
    }
  };
}
