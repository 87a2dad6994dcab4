import { loadModelProfiles } from "../../../config/model-profiles.ts";
import { agents } from "../../words/agents.ts";
import { toggle } from "../controls.ts";
import { hidden } from "../form.ts";
import type { Line } from "../line.ts";
import type { Sheet } from "../sheet.ts";
import type { AgentPage } from "./tabs.ts";

export function basicPage(sheet: Sheet): AgentPage {
  const { labels } = agents;
  const { profiles } = loadModelProfiles(sheet.ui.env);
  const choices = profiles.map(({ id, name, modelId }) => ({ value: id, label: name, detail: modelId }));
  return ({ form, file }) => {
    function binding(path: string): Line[] {
      const [bound, active] = [form.text(path), sheet.ui.progress.session?.model];
      const [label = "", about] = labels["model.profile_id"];
      const set = (id = ""): void => form.set(path, id);
      const follow = (on: boolean): void => set(on ? "" : (active?.id ?? profiles[0]?.id));
      const text = agents.useActive(active?.bound ? undefined : active?.name);
      const follows = { controls: [{ ...toggle("follows", !bound, follow, text), about }] };
      return [
        follows,
        ...(bound ? [{ label, controls: [{ ...sheet.chooser(path, label, choices, bound, set), about }] }] : []),
      ];
    }
    return {
      ...{ keys: ["name", "display_name", "description", "sub_agent_only", "model", ""], labels },
      looks: { version: hidden, name: { locked: file.original !== undefined }, "model.profile_id": { lines: binding } },
    };
  };
}
