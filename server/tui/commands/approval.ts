import type { Row } from "../screen/frame.ts";
import type { Feature, Ui } from "../ui.ts";
import { span } from "../views/pieces.ts";
import { approval } from "../words/approval.ts";

export function approvalFeature(ui: Ui): Feature {
  let close: (() => void) | undefined;
  return {
    react(event): void {
      if (event.type === "approval_closed") close?.();
      if (event.type !== "approval") return;
      const { request } = event;
      close = ui.open(async (host) => new (await import("../dialogs/approval.ts")).ApprovalDialog(request, host), {
        as: "question",
      });
    },
    badge({ width, theme, progress }): Row {
      const mode = progress.session?.approval;
      const labels = width >= 60 ? approval.modes : approval.shortModes;
      const colour = mode === "manual" ? theme.fg.success : theme.fg.warning;
      return mode ? [span("● ", colour), span(labels[mode], theme.fg.muted)] : [];
    },
  };
}
