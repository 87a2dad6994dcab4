import type { InterfaceSettings } from "../../config/setting-table.ts";
import type { Choice, Feature, SlashCommand, Ui } from "../ui.ts";
import { reasonOf } from "../words/problems.ts";
import { words } from "../words.ts";

const LOCALES: InterfaceSettings["ui.locale"][] = ["system", "en", "zh-Hans"];

/** The commands that are about the interface itself. */
export function interfaceFeature(ui: Ui, builtIn: () => SlashCommand[]): Feature {
  const { commands, manuals, notices } = words;

  async function setLanguage(typed: string): Promise<void> {
    const locale = LOCALES.find((each) => each.toLowerCase() === typed.toLowerCase());
    if (!locale) return ui.notify(notices.unknownLanguage(typed), "warning");
    try {
      await ui.save("ui.locale", locale);
    } catch (error) {
      ui.notify(reasonOf(error), "warning");
    }
  }

  function showManual(typed: string): void {
    const name = typed.replace(/^\//, "").toLowerCase();
    const command = builtIn().find(({ names }) => names.includes(name));
    if (command) ui.open(async (host) => new (await import("../dialogs/man.ts")).ManDialog(command, host));
    else ui.notify(notices.noManual(typed), "warning");
  }

  function find(text = ""): void {
    const { pane } = ui;
    if (pane) ui.open(async (host) => new (await import("../dialogs/find.ts")).FindDialog(pane, text, host));
  }

  const languages = (): Choice[] =>
    LOCALES.map((value) => ({ value, summary: words.languages[value], current: value === ui.settings["ui.locale"] }));
  return {
    inputKeys: { "ctrl+f": () => find() },
    get commands(): SlashCommand[] {
      return [
        { names: ["find"], summary: commands.find, usage: "[text]", manual: manuals.find, run: find },
        {
          names: ["fold"],
          summary: commands.fold,
          manual: manuals.fold,
          run: () => ui.notify(ui.pane?.toggleFolds() ? notices.folded : notices.unfolded),
        },
        {
          names: ["language"],
          summary: commands.language,
          usage: "[locale]",
          manual: manuals.language,
          choices: languages,
          run: (typed) => void setLanguage(typed),
        },
        {
          names: ["man"],
          summary: commands.man,
          usage: "[command]",
          manual: manuals.man,
          choices: () => builtIn().map(({ names: [value], summary }) => ({ value, summary })),
          run: showManual,
        },
        { names: ["exit", "quit"], summary: commands.exit, manual: manuals.exit, run: () => ui.exit() },
      ];
    },
  };
}
