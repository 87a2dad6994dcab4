import { copyMessages, copyText } from "../reading/copy.ts";
import { Messages } from "../reading/messages.ts";
import type { RowAction } from "../transcript/row.ts";
import type { Feature, Ui } from "../ui.ts";
import { reading } from "../words/reading.ts";

/** Does what a button in the conversation asks for. */
export function actOn(ui: Ui, action: RowAction): void {
  if (action.kind === "copy") copyText(ui, action.text);
}

/** Copying messages, diagrams in full, and the manual. */
export function readingFeature(ui: Ui): Feature {
  const messages = new Messages(ui);
  return {
    react: (event) => messages.react(event),
    commands: [
      {
        names: ["copy"],
        usage: "[agent|user] [N|all]",
        get summary(): string {
          return reading.copy.summary;
        },
        run: (rest) => copyMessages(ui, messages, rest),
      },
    ],
  };
}
