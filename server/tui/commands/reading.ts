import { copyMessages, copyText } from "../reading/copy.ts";
import { Messages } from "../reading/messages.ts";
import type { RowAction } from "../transcript/row.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { reading } from "../words/reading.ts";

const MOST_DIAGRAM_REPLIES = 20;

/** Does what a button in the conversation asks for. */
export function actOn(ui: Ui, action: RowAction): void {
  if (action.kind === "copy") copyText(ui, action.text);
  else ui.open(async (host) => new (await import("../reading/diagram.ts")).DiagramDialog([action.source], host));
}

function openDiagrams(ui: Ui, messages: Messages): void {
  const replies: string[] = [];
  messages.read(
    ({ speaker, text }) =>
      speaker !== "agent" || !/mermaid/i.test(text) || replies.unshift(text) < MOST_DIAGRAM_REPLIES,
    () =>
      ui.open(async (host) => {
        const { DiagramDialog, diagramsIn } = await import("../reading/diagram.ts");
        return new DiagramDialog(diagramsIn(replies), host);
      }),
  );
}

/** Copying messages, diagrams in full, and the manual. */
export function readingFeature(ui: Ui): Feature {
  const messages = new Messages(ui);
  const openHelp = (): void => void ui.open(async (host) => (await import("../help/dialog.ts")).openHelp(host));
  return {
    keys: { f8: openHelp },
    hints: () => (ui.progress.busy ? [] : [{ key: "f8", label: reading.help.hint }]),
    react: (event) => messages.react(event),
    get commands(): SlashCommand[] {
      const about = ({
        summary,
        manual,
      }: (typeof reading)["copy" | "diagram" | "help"]): Pick<SlashCommand, "summary" | "manual"> => ({
        summary,
        manual,
      });
      return [
        {
          names: ["copy"],
          usage: "[agent|user] [N|all]",
          ...about(reading.copy),
          run: (rest) => copyMessages(ui, messages, rest),
        },
        { names: ["diagram"], ...about(reading.diagram), run: () => openDiagrams(ui, messages) },
        { names: ["help"], ...about(reading.help), run: openHelp },
      ];
    },
  };
}
