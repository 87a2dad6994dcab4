import { logEvents } from "../../agent/editing/log-events.ts";
import type { Dialog, DialogHost } from "../dialogs/dialog.ts";
import { agentTabs } from "../forms/agents/tabs.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { forms } from "../words/forms.ts";

interface Tab {
  names: string[];
  title(): string;
}

/** The dialogs for agents, models and settings, and those that show what is loaded and what has happened. */
export function configurationFeature(ui: Ui): Feature {
  const open = (make: (host: DialogHost) => Promise<Dialog>): void =>
    void ui.open(make, { private: true, lasting: true });
  const agents = (tab?: number): void =>
    open(async (host) => (await import("../forms/agents/dialog.ts")).AgentsDialog.open(host, tab));
  const settings = (tab?: number): void =>
    open(async (host) => (await import("../forms/settings.ts")).SettingsDialog.open(host, tab));
  const models = (): void => open(async (host) => new (await import("../forms/models/dialog.ts")).ModelsDialog(host));
  const logs = (): void => open(async (host) => new (await import("../forms/logs.ts")).LogsDialog(host));
  const runtime = (tab: string): void =>
    open(async (host) => new (await import("../forms/runtime/dialog.ts")).RuntimeDialog(host, tab));

  const tabbed = (tabs: Tab[], show: (tab: number) => void): Pick<SlashCommand, "usage" | "choices" | "run"> => ({
    usage: "[tab]",
    choices: () => tabs.map(({ names: [value = ""], title }) => ({ value, summary: title() })),
    run(typed: string): void {
      const index = tabs.findIndex(({ names }) => names.includes(typed.toLowerCase()));
      if (index >= 0) show(index);
      else ui.notify(forms.unknownTab(typed, tabs.map(({ names }) => names[0]).join(", ")), "warning");
    },
  });
  const settingTabs = (Object.keys(forms.settingTabs) as (keyof typeof forms.settingTabs)[]).map(
    (name): Tab => ({ names: [name], title: () => forms.settingTabs[name] }),
  );
  return {
    react: logEvents(),
    keys: { f2: () => agents(), f4: models, f6: logs, f10: () => settings() },
    hints: () => Object.entries(forms.keys).map(([key, label]) => ({ key, label })),
    clicks: { tools: () => runtime("tools"), files: () => runtime("files") },
    get commands(): SlashCommand[] {
      const told = (name: keyof typeof forms.commands): Pick<SlashCommand, "summary" | "manual"> => ({
        summary: forms.commands[name],
        manual: { about: forms.manuals[name] },
      });
      return [
        { names: ["models"], ...told("models"), run: models },
        { names: ["agents", "agent", "config"], ...told("agents"), ...tabbed(agentTabs, agents) },
        { names: ["settings"], ...told("settings"), ...tabbed(settingTabs, settings) },
        { names: ["runtime", "details"], ...told("runtime"), run: (): void => runtime("model") },
        { names: ["logs"], ...told("logs"), run: logs },
      ];
    },
  };
}
