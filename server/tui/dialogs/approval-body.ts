import type { ApprovalNeed } from "../../tools/toolbox.ts";
import type { Row } from "../screen/frame.ts";
import { rowText, wrapRows } from "../screen/wrap.ts";
import type { Theme } from "../theme.ts";
import { renderDiff } from "../transcript/diff.ts";
import { paragraph, span } from "../views/pieces.ts";
import { words } from "../words.ts";

// These take no room, or pass for a space or a line break, yet a shell reads them as part of a word.
const DISGUISED = /(?![ ])[\r\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zs}]/gu;

function reveal(text: string): string {
  return text.replace(DISGUISED, "\ufffd");
}

/** Text exactly as it is. A mark tells a wrapped row from a new line. */
function verbatim(text: string, firstMark: string, width: number, theme: Theme): Row[] {
  return wrapRows(reveal(text), Math.max(1, width - 4)).map((row, index) => {
    const mark = span(` ${row.continues ? "↪" : index === 0 ? firstMark : " "} `, theme.fg.faint);
    const line = { ...span(rowText(row), theme.bold), width: width - mark.width };
    return [mark, line].map((piece) => ({ ...piece, style: theme.bg.surface }));
  });
}

export function approvalTitle({ subject }: ApprovalNeed): string {
  if (subject.kind !== "change") return words.approval[subject.kind];
  return words.approval.change(reveal(subject.diff.path), subject.diff.created);
}

/** Why icode asks, then the whole of what would be done. */
export function approvalBody(
  { concerns, subject }: ApprovalNeed,
  width: number,
  theme: Theme,
  onStale: () => void,
): Row[] {
  const why = concerns.flatMap(({ text }) => paragraph(text, width, theme.fg.warning));
  if (subject.kind === "read") return [...why, ...verbatim(subject.path, " ", width, theme)];
  if (subject.kind === "change")
    return [...why, ...renderDiff(subject.diff, width, theme, onStale).map((text) => [{ text, width }])];
  return [
    ...why,
    ...verbatim(subject.command, "$", width, theme),
    ...paragraph(words.approval.workdir(reveal(subject.workdir)), width, theme.fg.faint),
    // The model's own account comes last, where it cannot push the command out of view.
    ...(subject.reason ? paragraph(words.approval.purpose(subject.reason), width, theme.fg.muted) : []),
  ];
}
