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

  const command = (
    names: SlashCommand["names"],
    name: keyof typeof forms.commands,
    more: Omit<SlashCommand, "names" | "summary">,
  ): SlashCommand => ({
    ...{ names, ...more },
    get summary(): string {
      return forms.commands[name];
    },
  });
  const tabbed = (tabs: Tab[], show: (tab: number) => void): Omit<SlashCommand, "names" | "summary"> => ({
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
    commands: [
      command(["models"], "models", { run: models }),
      command(["agents", "agent", "config"], "agents", tabbed(agentTabs, agents)),
      command(["settings"], "settings", tabbed(settingTabs, settings)),
      command(["runtime", "details"], "runtime", { run: () => runtime("model") }),
      command(["logs"], "logs", { run: logs }),
    ],
  };
}
