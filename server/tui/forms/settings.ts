import { IcodeError } from "../../base/problem.ts";
import { fromHome } from "../../base/tilde.ts";
import { loadAgents } from "../../config/agents.ts";
import { modelSettings } from "../../config/model-editing.ts";
import { loadModelProfiles } from "../../config/model-profiles.ts";
import { type Setting, type SettingKey, settingTable } from "../../config/setting-table.ts";
import { type LoadedSettings, loadSettings, settingsPath } from "../../config/settings.ts";
import { saveSetting } from "../../config/settings-file.ts";
import { readProject } from "../../config/trust.ts";
import type { DialogHost } from "../dialogs/dialog.ts";
import { faults } from "../words/faults.ts";
import { forms } from "../words/forms.ts";
import { settings as words } from "../words/settings.ts";
import type { Choice } from "./controls.ts";
import { field, type Labels, labelOf } from "./field.ts";
import { heading, type Line } from "./line.ts";
import { settingTabs } from "./setting-tabs.ts";
import { Sheet } from "./sheet.ts";
import type { SheetView } from "./sheet-view.ts";

const table: Record<SettingKey, Setting<unknown>> = settingTable;
const keys = Object.keys(table) as SettingKey[];
const tabNames = Object.keys(settingTabs) as (keyof typeof settingTabs)[];
const starts = Object.values(settingTabs).flatMap((sections) => Object.values(sections).flat());
const startOf = (key: string): string | undefined =>
  starts.filter((start) => key.startsWith(start)).sort((a, b) => b.length - a.length)[0];

function whenApplied(key: string): string {
  if (/^(agent\.default_profile|model\.profile\.active|storage\.|otel\.)/.test(key)) return words.applies.nextSession;
  return key === "approval.default_mode" ? words.applies.restart : words.applies.now;
}

const asText = (value: unknown): string => [value ?? []].flat().join(", ");

/** Every setting of the table. Each change is saved at once: text, when the focus leaves it. */
export class SettingsDialog extends Sheet {
  #tab = 0;
  #loaded: LoadedSettings | undefined;
  #agents: Choice[] = [];
  #models: Choice[] = [];
  #typed: { key: SettingKey; text: string } | undefined;

  static async open(host: DialogHost, tab = 0): Promise<SettingsDialog> {
    const dialog = new SettingsDialog(host);
    const { env } = host.ui;
    const main = (await loadAgents(env)).agents.filter((agent) => !agent.sub_agent_only);
    dialog.#agents = main.map(({ name, display_name }) => ({ value: name, label: display_name }));
    dialog.#models = loadModelProfiles(env).profiles.map(({ id, name, modelId }) => ({
      value: id,
      label: name,
      detail: modelId,
    }));
    dialog.#tab = tab;
    await dialog.#load();
    return dialog;
  }

  protected view(): SheetView {
    const { env, progress } = this.ui;
    const sections = Object.entries(settingTabs[tabNames[this.#tab] ?? "general"]);
    const select = (index: number): void => {
      this.#tab = index;
    };
    return {
      title: words.title,
      tabs: { items: tabNames.map((name) => ({ label: forms.settingTabs[name] })), index: this.#tab, select },
      lines: sections.flatMap(([section, own]) => {
        const lines = keys.filter((key) => own.includes(startOf(key) ?? "")).map((key) => this.#line(key));
        return lines.length ? [heading(words.sections[section as keyof typeof words.sections]), ...lines] : [];
      }),
      actions: [[], [this.closeAction]],
      locked: progress.busy ? forms.busy : undefined,
      footnote: fromHome(settingsPath(env), env.HOME),
      state: progress.busy ? { text: forms.readOnly, role: "warning" } : undefined,
    };
  }

  protected override settle(): boolean {
    return !this.#typed || this.#save(this.#typed.key, this.#typed.text);
  }

  protected override leave(go: () => void): void {
    const discard = { label: forms.discard, danger: true, run: go };
    if (this.settle()) go();
    else this.offer({ title: forms.unsaved, body: words.notSaved, items: [{ label: forms.keepEditing }, discard] });
  }

  async #load(): Promise<void> {
    const { env, progress } = this.ui;
    let project: ReturnType<typeof readProject>;
    try {
      project = progress.session && readProject(env, progress.session.cwd);
    } catch {
      // The session has said why, and does without the project's settings too.
    }
    this.#loaded = await loadSettings(env, { project: project?.trusted ? project.settings : undefined });
  }

  /** The variable or the project that has the last word on a setting. */
  #overrider(key: SettingKey): string | undefined {
    const { kind, env: suffix } = table[key];
    const { env } = this.ui;
    const said = suffix && env[`ICODE_${suffix}`]?.trim();
    if (said && kind.parse(said) !== undefined) return `ICODE_${suffix}`;
    const files = [...(this.#loaded?.files ?? [])].filter(([path]) => path !== settingsPath(env));
    return files.some(([, layer]) => kind.parse(layer.get(key)?.value) !== undefined) ? words.project : undefined;
  }

  #choices(key: SettingKey): Choice[] | undefined {
    const { shape } = table[key].kind;
    const labels: Labels = words.labels;
    const named = (value: string): Choice => ({ value, label: labels[`${key}=${value}`]?.[0] ?? value });
    if (key === "agent.default_profile") return this.#agents;
    if (key === "ui.theme") return ["", ...this.ui.look.designs.map(({ name }) => name)].map(named);
    if (modelSettings.some((each) => each === key)) return [{ value: "", label: words.automatic }, ...this.#models];
    // Nobody should find, weeks later, that every launch skips approval.
    const isMode = key === "approval.default_mode" && shape.type === "choice";
    return isMode ? shape.choices.filter((mode) => mode !== "bypass").map(named) : undefined;
  }

  #line(key: SettingKey): Line {
    const { kind, fallback, about } = table[key];
    const labels: Labels = words.labels;
    const [choices, overrider] = [this.#choices(key), this.#overrider(key)];
    const isTyped = !choices && kind.shape.type !== "flag" && kind.shape.type !== "choice";
    const saved = asText(this.#loaded?.settings[key]);
    const control = field(this, {
      ...{
        id: key,
        key,
        labels,
        shape: kind.shape,
        choices,
        fallback: asText(fallback) || (isTyped ? forms.unset : ""),
      },
      value: this.#typed?.key === key ? this.#typed.text : saved === asText(fallback) ? "" : saved,
      set: (text: string): void => {
        if (isTyped) this.#typed = { key, text };
        else this.#save(key, text);
      },
    });
    const sentence = labels[key]?.[1] ?? `${about.replaceAll("`", "")}.`;
    const timing = overrider ? words.overridden(overrider) : whenApplied(key);
    return {
      label: labelOf(labels, key),
      controls: [{ ...control, about: `${sentence} ${timing}`, ...(overrider && { locked: true }) }],
      aside: overrider && (overrider === words.project ? words.byProject : words.byVariable),
    };
  }

  /** Blank restores the default. */
  #save(key: SettingKey, typed: string): boolean {
    const { kind, fallback } = table[key];
    const text = typed.trim();
    const value = text
      ? kind.parse(kind.shape.type === "list" ? text.split(/[\s,]+/).filter(Boolean) : text)
      : undefined;
    try {
      if (this.ui.progress.busy) throw new IcodeError("settings_locked", forms.busy);
      if (text && value === undefined) throw new IcodeError("bad_field", words.mustBe(faults.say(kind.expected)));
      saveSetting(this.ui.env, key, (asText(value) === asText(fallback) ? undefined : value) as never);
    } catch (error) {
      this.complain(error);
      return false;
    }
    this.#typed = undefined;
    this.ui.send({ type: "adopt_edits" });
    void this.attempt(async () => {
      await this.#load();
      this.say(`${forms.saved} ${whenApplied(key)}`, "success");
    });
    return true;
  }
}
