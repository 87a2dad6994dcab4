import type { ApprovalNeed } from "../../tools/toolbox.ts";
import { count } from "./count.ts";

export const approval = {
  modes: { manual: "Manual approval", unattended: "Unattended", bypass: "Bypass approval" },
  shortModes: { manual: "Manual", unattended: "Unattended", bypass: "Bypass" },

  command: "Run this command?",
  change: (path: string, created: boolean): string => `${created ? "Create" : "Change"} ${path}?`,
  read: "Read this file?",
  workdir: (path: string): string => `in ${path}`,
  purpose: (reason: string): string => `The agent says: ${reason}`,
  approve: "Approve",
  decline: "Decline",
  reason: "Reason",
  reasonPlaceholder: "optional, if you decline",
  tabToAnswer: "Tab to answer",
  below: (lines: number): string => `↓ ${count(lines, "more line")}`,
  above: (lines: number): string => `↑ ${count(lines, "line")}`,
};

/** A request in two lines of plain text, for a phone's buttons and the audit log. */
export function summarise({ subject }: ApprovalNeed): { question: string; subject: string } {
  if (subject.kind === "command") return { question: approval.command, subject: subject.command };
  if (subject.kind === "read") return { question: approval.read, subject: subject.path };
  return { question: approval.change(subject.diff.path, subject.diff.created), subject: subject.diff.path };
}
