import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { AgentEvent } from "../agent/protocol.ts";
import type { Problem } from "../base/problem.ts";
import { problemLines } from "../base/report.ts";
import type { Editor } from "./editor.ts";

/** What the user should know of, though it is no part of the conversation. */
export function warningIn(event: AgentEvent): Problem | undefined {
  if (event.type === "warning") return event.problem;
  if (event.type === "untrusted") {
    const advice = "Run `icode trust` there, then /reload.";
    const message = `The settings, hooks and skills of ${event.path} stay off until you trust them. ${advice}`;
    return { code: "untrusted_project", message };
  }
  if (event.type !== "activity" || event.activity.kind !== "retry") return undefined;
  const { attempt, maxAttempts, untilMs, problem } = event.activity;
  const seconds = Math.round((untilMs - Date.now()) / 1000);
  return { ...problem, message: `Retrying in ${seconds} s (${attempt} of ${maxAttempts}). ${problem.message}` };
}

/** An editor that has no notices gets a thought, which it shows apart from the answer. */
export function noticeOf(problem: Problem, { capabilities }: Editor): SessionUpdate {
  return capabilities.session?.notices
    ? { sessionUpdate: "notice", severity: "warning", title: problem.message, description: problem.detail }
    : {
        sessionUpdate: "agent_thought_chunk",
        content: { type: "text", text: `\n${problemLines("warning", problem)}` },
      };
}
