import type { ApprovalRequest, ChosenMode } from "../../agent/approval/protocol.ts";
import type { ApprovalDialog } from "../dialogs/approval.ts";
import { pick } from "../dialogs/pick.ts";
import type { Row } from "../screen/frame.ts";
import type { Choice, Feature, SlashCommand, Ui } from "../ui.ts";
import { gap, onClick, span } from "../views/pieces.ts";
import { approval } from "../words/approval.ts";
import { words } from "../words.ts";

const MODES: ChosenMode[] = ["manual", "auto", "bypass"];
const COLOURS = { manual: "success", auto: "primary", unattended: "warning", bypass: "warning" } as const;

export function approvalFeature(ui: Ui): Feature {
  let open: { dialog?: ApprovalDialog; close?(): void } | undefined;
  let closeModes: (() => void) | undefined;
  let judging = 0;

  /** While the judge is at work, nobody is needed yet. After that it is opened anew, keeping what was typed in it. */
  function show(request: ApprovalRequest): void {
    open?.close?.();
    const next = { dialog: open?.dialog, close: open?.close };
    open = next;
    next.dialog?.update(request);
    next.close = ui.open(
      (host) =>
        next.dialog ??
        import("../dialogs/approval.ts").then(({ ApprovalDialog }) => {
          next.dialog = new ApprovalDialog(request, host);
          return next.dialog;
        }),
      { as: request.review?.state === "judging" ? "offer" : "question", approval: true },
    );
  }

  const choose = (mode: ChosenMode): void => ui.send({ type: "set_approval", mode, save: ui.guest === undefined });
  const about = (mode: ChosenMode): string =>
    approval.aboutModes[mode] + (mode === ui.progress.session?.approval ? ` · ${words.commands.current}` : "");
  function pickMode(): void {
    const items = MODES.map((mode) => ({
      ...{ label: approval.shortModes[mode], detail: about(mode), danger: mode === "bypass" },
      run: (): void => choose(mode),
    }));
    closeModes?.();
    closeModes = pick(ui, { title: approval.modeTitle, items });
  }

  function chooseByName(typed: string): void {
    const mode = MODES.find((each) => each === typed.toLowerCase());
    if (mode) choose(mode);
    else ui.notify(approval.unknownMode(typed), "warning");
  }

  return {
    get commands(): SlashCommand[] {
      const choices = (): Choice[] =>
        MODES.map((value) => ({ value, label: approval.shortModes[value], summary: about(value) }));
      const { switchMode: summary, manual } = approval;
      return [{ names: ["approval"], summary, usage: "[manual|auto|bypass]", manual, choices, run: chooseByName }];
    },
    react(event): void {
      if (event.type === "judging") judging = event.calls;
      else if (event.type === "approval") show(event.request);
      else if (event.type === "approval_closed") {
        open?.close?.();
        open = undefined;
      }
    },
    badge({ width, theme, progress, spinner }): Row {
      const mode = progress.session?.approval;
      if (!mode) return [];
      const label = (width >= 60 ? approval.modes : approval.shortModes)[mode];
      const mark = width >= 60 ? `${spinner} ${approval.reviewing}` : spinner;
      return [
        ...(judging && progress.busy ? [span(mark, theme.fg.primary), gap(2)] : []),
        ...onClick([span("● ", theme.fg[COLOURS[mode]]), span(label, theme.fg.muted)], pickMode),
      ];
    },
  };
}
