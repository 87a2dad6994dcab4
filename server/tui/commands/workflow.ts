import type { Option } from "../../agent/setup/protocol.ts";
import type { Row } from "../screen/frame.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { gap, onClick, span } from "../views/pieces.ts";
import { reasonOf } from "../words/problems.ts";
import { workflow as words } from "../words/workflow.ts";
import { stateMark } from "../workflow/marks.ts";
import type { WorkflowMode } from "../workflow/mode.ts";
import { Turnstile } from "../workflow/turnstile.ts";

/** The way into Workflow mode, which loads when it is first entered. */
export function workflowFeature(ui: Ui): Feature {
  const turnstile = new Turnstile(ui);
  let loading: Promise<WorkflowMode> | undefined;
  let mode: WorkflowMode | undefined;
  let models: Option[] = [];

  async function enter(id = ""): Promise<void> {
    loading ??= import("../workflow/mode.ts").then(({ openMode }) => openMode({ ui, turnstile, models: () => models }));
    try {
      mode = await loading;
      mode.show(id);
    } catch (error) {
      loading = undefined;
      ui.notify(reasonOf(error), "warning");
    }
  }

  return {
    get commands(): SlashCommand[] {
      return [{ names: ["workflow"], summary: words.summary, usage: "[id]", manual: words.manual, run: enter }];
    },
    holds: (event) => turnstile.holds(event),
    takes: (command) => mode?.takes(command) ?? false,
    mode: () => (mode?.isShown ? mode : undefined),
    work: () => mode?.work,
    close: () => mode?.close(),
    react(event): void {
      if (event.type === "configured") models = event.models;
      else if (event.type === "session") mode?.followApproval();
    },
    tabs({ theme, spinner }): Row {
      const tab = (label: string, isOn: boolean, click: () => void): Row =>
        onClick(
          [
            isOn
              ? span(` ${label} `, theme.fg.primary, theme.bold, theme.bg.userMessage)
              : span(` ${label} `, theme.fg.faint),
          ],
          click,
        );
      const isShown = mode?.isShown === true;
      const state = isShown ? undefined : mode?.work?.state;
      const [mark, role] = state === "working" ? stateMark("running", spinner) : [mode?.work?.mark, "warning" as const];
      return [
        gap(1),
        ...tab(words.modes.chat, !isShown, () => mode?.hide()),
        ...tab(words.modes.workflow, isShown, () => void enter()),
        ...(state && mark ? [span(mark, theme.fg[role])] : []),
      ];
    },
  };
}
