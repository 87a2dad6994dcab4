import type { ApprovalRequest } from "../../agent/approval/protocol.ts";
import { concerns as concernWords } from "./concerns.ts";
import { count } from "./count.ts";

export const approval = {
  modes: { manual: "Manual approval", auto: "Auto approval", unattended: "Unattended", bypass: "Bypass approval" },
  shortModes: { manual: "Manual", auto: "Auto", unattended: "Unattended", bypass: "Bypass" },
  aboutModes: {
    manual: "You decide on each call that needs approval",
    auto: "A model approves what is safe, and you decide the rest",
    bypass: "Everything runs unasked, until icode exits",
  },
  switchMode: "Switch the approval mode",
  manual: {
    about:
      "Applies at once, also during a turn. Manual and auto become the default for the next launch; bypass never does.",
  },
  modeTitle: "Approval mode",
  unknownMode: (typed: string): string => `There is no approval mode ${typed}. Use manual, auto or bypass.`,
  reviewing: "Reviewing",

  command: "Run this command?",
  change: (path: string, created: boolean): string => `${created ? "Create" : "Change"} ${path}?`,
  read: "Read this file?",
  search: "Search here?",
  web: { search: "Search the web?", fetch: "Fetch this page?" },
  call: (tool: string): string => `Call ${tool}?`,
  send: "Send this message?",
  asks: (agent: string, question: string): string => `${agent} asks: ${question}`,
  flaggedTitle: (question: string): string => `Flagged · ${question}`,
  judging: "The judge is reviewing this. You can answer first.",
  flagged: (reason: string): string => `The judge says: ${reason || "You should decide."}`,
  unjudged: (reason: string): string => `The judge could not decide. ${reason}`,
  workdir: (path: string): string => `in ${path}`,
  origin: (origin: string): string => `sent to ${origin}`,
  /** Why icode asks, as the core put it. */
  purpose: (reason: string): string => `The agent says: ${reason}`,
  approve: "Approve",
  decline: "Decline",
  goOn: "Continue",
  cancel: "Cancel",
  reason: "Reason",
  reasonPlaceholder: "optional, if you decline",
  tabToAnswer: "Tab to answer",
  below: (lines: number): string => `↓ ${count(lines, "more line")}`,
  above: (lines: number): string => `↑ ${count(lines, "line")}`,

  edit: "Edit",
  editTitle: "Edit the command",
  editDone: "Done",
  editDiscard: "Discard",
  edited: "You have changed the command. It runs once, and the agent is told.",

  remember: "Remember",
  scopes: { session: "This session", project: "This project" },
  remembers: (isFile: boolean, scope: "session" | "project"): string =>
    `${isFile ? "Changes to this file" : "This command"} will not ask again in this ${scope}.`,
  trustsEdits: "That also trusts later edits to what it runs, such as scripts and tests.",
  trailing: "Also with more arguments at the end",
  trailingWarning: "Any arguments could be added unasked, even ones like --force.",
};

// These take no room, or pass for a space or a line break, yet a shell reads them as part of a word.
const DISGUISED = /(?![ ])[\r\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zs}]/gu;

export function reveal(text: string): string {
  return text.replace(DISGUISED, "\ufffd");
}

/** The question, what it is about, and where that would happen if it is not the working directory. */
export function describe({ subject, tool, cwd }: ApprovalRequest): { question: string; what: string; where?: string } {
  switch (subject.kind) {
    case "command": {
      const where = subject.workdir === cwd ? undefined : approval.workdir(subject.workdir);
      return { question: approval.command, what: subject.command, where };
    }
    case "change": {
      const { path, created } = subject.diff;
      return { question: approval.change(reveal(path), created), what: path };
    }
    case "read":
      return { question: tool === "grep" || tool === "glob" ? approval.search : approval.read, what: subject.path };
    case "web": {
      const { action, target: what, origin } = subject;
      return { question: approval.web[action], what, where: approval.origin(origin) };
    }
    case "call":
      return { question: tool ? approval.call(tool) : approval.send, what: subject.summary };
  }
}

/** The question, with who asks it and whether the judge objects. */
export function titleOf(request: ApprovalRequest): string {
  const { question } = describe(request);
  const asked = request.agent ? approval.asks(request.agent, question) : question;
  return request.review?.state === "flagged" ? approval.flaggedTitle(asked) : asked;
}

/** A request in two lines of plain text, for a phone's buttons and the audit log. It leaves out no warning. */
export function summarise(request: ApprovalRequest): { question: string; subject: string } {
  const { what, where } = describe(request);
  const { concerns, review } = request;
  const risks = concerns.filter(({ kind }) => kind === "sensitive" || kind.startsWith("outside"));
  const parts = [titleOf(request), where && `(${reveal(where)})`, ...risks.map(({ text }) => concernWords.say(text))];
  if (review?.state === "flagged") parts.push(approval.flagged(review.reason));
  return { question: parts.filter(Boolean).join(" "), subject: reveal(what) };
}
