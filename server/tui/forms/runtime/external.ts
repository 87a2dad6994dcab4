import { fromHome } from "../../../base/tilde.ts";
import { external as words } from "../../words/external.ts";
import { forms } from "../../words/forms.ts";
import type { Group, RuntimeTab } from "./tabs.ts";

export const externalTab: RuntimeTab = {
  id: "acp",
  title: () => words.tab,
  async groups(_, sheet): Promise<Group[]> {
    const agents = await sheet.asker.ask("list_external", {});
    const { labels, facts } = words;
    return agents.map(({ name, tool, command, cwd, model_id, session_mode, path }) => {
      const rows = [
        [facts.tool, tool],
        [labels["acp.command"][0], command],
        [labels["acp.cwd"][0], cwd],
        [labels["acp.model_id"][0], model_id],
        [labels["acp.session_mode"][0], session_mode],
        [forms.runtime.source, path && fromHome(path, sheet.ui.env.HOME)],
      ];
      return { title: `${name} (ACP)`, rows: rows.flatMap(([label = "", value]) => (value ? [[label, value]] : [])) };
    });
  },
};
