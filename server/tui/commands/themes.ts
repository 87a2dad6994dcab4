import { AUTO } from "../themes/built-in.ts";
import { describeTheme, useTheme } from "../themes/choosing.ts";
import type { Choice, Feature, SlashCommand, Ui } from "../ui.ts";
import { reasonOf } from "../words/problems.ts";
import { themes } from "../words/themes.ts";

/** `/theme`, the theme dialog, and keeping up with the user's theme files. */
export function themesFeature(ui: Ui): Feature {
  let warned: string[] = [];
  let highlighted: string | undefined;

  async function reload(): Promise<void> {
    const warnings = await ui.look.reload();
    for (const message of warnings) {
      if (!warned.includes(message)) ui.apply({ type: "warning", problem: { code: "bad_theme", message } });
    }
    warned = warnings;
  }

  async function choose(name: string): Promise<void> {
    // Its file may be new.
    if (!ui.look.find(name)) await reload();
    if (ui.look.find(name)) await useTheme(ui, name);
    else ui.notify(themes.unknown(name), "warning");
  }

  function choices(): Choice[] {
    const { designs, chosen } = ui.look;
    return [AUTO, ...designs.map(({ name }) => name)].map((value) => ({
      value,
      summary: describeTheme(value),
      current: value === chosen,
    }));
  }

  const openDialog = (): void =>
    void ui.open(
      async (host) => {
        const [{ ThemeDialog }] = await Promise.all([import("../themes/dialog.ts"), reload()]);
        return new ThemeDialog(host);
      },
      { private: true },
    );

  return {
    keys: { f9: openDialog },
    hints: () => (ui.progress.busy ? [] : [{ key: "f9", label: themes.title }]),
    react(event): void {
      if (event.type !== "configured") return;
      ui.look.terminalIs();
      void reload();
    },
    drawn(): void {
      const { composer } = ui;
      const listed = /^\/theme /i.test(composer.draft.outline) ? composer.suggestions : [];
      const name = listed[composer.selectedAmong(listed)]?.label;
      if (name !== highlighted) ui.look.tryOn(name === undefined ? undefined : ui.look.find(name));
      highlighted = name;
    },
    get commands(): SlashCommand[] {
      const run = (name: string): void => void choose(name).catch((error) => ui.notify(reasonOf(error), "warning"));
      return [{ names: ["theme"], summary: themes.summary, usage: "[theme]", manual: themes.manual, choices, run }];
    },
  };
}
