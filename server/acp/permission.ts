import type { PermissionOption, ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import * as z from "zod";
import type { Answer, ApprovalRequest } from "../agent/approval/protocol.ts";
import { changeOf, titleOf, verbatim } from "./cards.ts";

const OPTIONS: (PermissionOption & { answer: Answer })[] = [
  { optionId: "allow", name: "Allow", kind: "allow_once", answer: { approved: true } },
  ...(["session", "project"] as const).map((scope) => ({
    ...({ optionId: `allow_${scope}`, name: `Always allow this in the ${scope}`, kind: "allow_always" } as const),
    answer: { approved: true, remember: { scope } },
  })),
  { optionId: "reject", name: "Reject", kind: "reject_once", answer: { approved: false } },
];

const selected = z.object({ outcome: z.object({ outcome: z.literal("selected"), optionId: z.string() }) });

export function optionsFor({ rememberable, confirms }: ApprovalRequest): PermissionOption[] {
  return OPTIONS.filter(({ answer }) => rememberable || !answer.remember).map(({ answer, ...option }) =>
    confirms ? { ...option, name: answer.approved ? "Continue" : "Cancel" } : option,
  );
}

/** Anything but a plain choice of what was offered declines. */
export function answerIn(response: unknown, request: ApprovalRequest): Answer {
  const chosen = selected.safeParse(response).data?.outcome.optionId;
  const isOffered = optionsFor(request).some(({ optionId }) => optionId === chosen);
  const answer = isOffered && OPTIONS.find(({ optionId }) => optionId === chosen)?.answer;
  return answer || { approved: false, reason: "Their editor gave no answer to the question." };
}

/** Why icode asks, and the whole of what would be done. */
export function questionOf(request: ApprovalRequest): Pick<ToolCallUpdate, "title" | "content" | "locations"> {
  const { subject, concerns, review, agent, tool, cwd } = request;
  const judged = review && review.state !== "judging" ? [`The judge did not approve it: ${review.reason}`] : [];
  const why = verbatim([...judged, ...concerns.map(({ text }) => text)].join("\n"));
  const title = agent && titleOf(`${agent} wants to use ${tool}`);
  const showing = (...content: ToolCallContent[]): ToolCallUpdate["content"] => [why, ...content];
  switch (subject.kind) {
    case "change": {
      const { content, locations } = changeOf(subject.diff, cwd);
      return { title, locations, content: showing(...content) };
    }
    case "command": {
      const place = subject.workdir === cwd ? [] : [verbatim(`In ${subject.workdir}`)];
      return { title, content: showing(verbatim(subject.command), ...place) };
    }
    case "read":
      return { title, content: showing(verbatim(subject.path)) };
    case "web":
      return { title, content: showing(verbatim(subject.target)) };
    case "call":
      return { title, content: showing(verbatim(subject.summary)) };
  }
}
