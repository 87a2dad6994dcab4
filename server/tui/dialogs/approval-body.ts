import type { ApprovalRequest, Review } from "../../agent/approval/protocol.ts";
import type { Row } from "../screen/frame.ts";
import { rowText, wrapRows } from "../screen/wrap.ts";
import type { Theme } from "../theme.ts";
import { diffStretches } from "../transcript/diff.ts";
import type { Stretch } from "../views/lazy-rows.ts";
import { paragraph, span } from "../views/pieces.ts";
import { approval, describe, reveal } from "../words/approval.ts";
import { concerns as concernWords } from "../words/concerns.ts";
import { inBrief } from "../words/problems.ts";

/** Text exactly as it is. A mark tells a wrapped row from a new line. */
function verbatim(text: string, firstMark: string, width: number, theme: Theme): Stretch[] {
  const room = Math.max(1, width - 4);
  const row =
    (sign: string, shown: () => string): Stretch =>
    (): Row[] => {
      const mark = span(` ${sign} `, theme.fg.faint);
      const line = { ...span(shown(), theme.bold), width: width - mark.width };
      return [[mark, line].map((piece) => ({ ...piece, style: theme.bg.surface }))];
    };
  return reveal(text)
    .split("\n")
    .flatMap((line, index) => {
      const sign = index === 0 ? firstMark : " ";
      // Wrapping every line of a long script would be felt, but the count of rows below must be exact.
      if (line.length <= room && /^[ -~]*$/.test(line)) return [row(sign, () => line)];
      return wrapRows(line, room).map((each) => row(each.continues ? "↪" : sign, () => rowText(each)));
    });
}

function reviewRows(review: Review | undefined, width: number, { fg }: Theme): Row[] {
  if (!review) return [];
  if (review.state === "judging") return paragraph(approval.judging, width, fg.primary);
  if (review.state === "flagged") return paragraph(approval.flagged(review.reason), width, fg.error);
  return paragraph(approval.unjudged(inBrief({ code: review.code, message: review.reason })), width, fg.muted);
}

/** Why icode asks, then the whole of what would be done. `edited` takes the place of the model's command. */
export function approvalBody(
  request: ApprovalRequest,
  edited: string | undefined,
  width: number,
  theme: Theme,
  onStale: () => void,
): Stretch[] {
  const { concerns, subject, review } = request;
  const { what, where } = describe(request);
  const place = where ? paragraph(reveal(where), width, theme.fg.muted) : [];
  if (edited !== undefined)
    return [...paragraph(approval.edited, width, theme.fg.warning), ...verbatim(edited, "$", width, theme), ...place];
  const why = [
    ...reviewRows(review, width, theme),
    ...concerns.flatMap(({ text }) => paragraph(concernWords.say(text), width, theme.fg.warning)),
  ];
  if (subject.kind === "change") return [...why, ...diffStretches(subject.diff, width, theme, onStale)];
  const purpose = subject.kind === "command" ? subject.reason : undefined;
  return [
    ...why,
    ...verbatim(what, subject.kind === "command" ? "$" : " ", width, theme),
    ...place,
    // The model's own account comes last, where it cannot push the command out of view.
    ...(purpose ? paragraph(approval.purpose(purpose), width, theme.fg.muted) : []),
  ];
}
