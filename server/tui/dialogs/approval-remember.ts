import type { ApprovalRequest, Remember } from "../../agent/approval/protocol.ts";
import type { Row } from "../screen/frame.ts";
import type { Theme } from "../theme.ts";
import { onClick, paragraph, tickBox } from "../views/pieces.ts";
import { approval } from "../words/approval.ts";

/** Off, this session, this project, and off again. What a guest chooses ends with the session. */
export function nextScope(now: Remember | undefined, isGuest: boolean): Remember | undefined {
  if (!now) return { scope: "session" };
  return now.scope === "session" && !isGuest ? { ...now, scope: "project" } : undefined;
}

/** Says what approving would remember. */
export function rememberRows(
  { subject, concerns, rememberable }: ApprovalRequest,
  { scope, trailing }: Remember,
  toggleTrailing: () => void,
  width: number,
  { fg }: Theme,
): Row[] {
  const runsCode = concerns.some(({ kind }) => kind === "command");
  const option = paragraph(`A ${tickBox(trailing)} ${approval.trailing}`, width, fg.foreground);
  return [
    [],
    ...paragraph(approval.remembers(subject.kind === "change", scope), width, fg.primary),
    ...(runsCode ? paragraph(approval.trustsEdits, width, fg.muted) : []),
    ...(rememberable?.trailing ? option.map((row) => onClick(row, toggleTrailing)) : []),
    ...(trailing ? paragraph(approval.trailingWarning, width, fg.error) : []),
  ];
}
