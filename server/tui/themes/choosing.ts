import type { Ui } from "../ui.ts";
import { themes } from "../words/themes.ts";
import { AUTO, isBuiltIn } from "./built-in.ts";

export function describeTheme(name: string): string {
  return isBuiltIn(name) || name === AUTO ? themes.about[name] : themes.yours;
}

/** Switches to a theme that exists, and saves the choice. If that fails, it rejects and nothing has changed. */
export async function useTheme(ui: Ui, name: string): Promise<void> {
  const before = ui.settings["ui.theme"];
  // At once, or the old theme would come back between the end of a preview and the save.
  ui.look.choose(name);
  try {
    await ui.save("ui.theme", ui.look.chosen === AUTO ? undefined : ui.look.chosen);
  } catch (error) {
    ui.look.choose(before);
    throw error;
  }
}
