import { fromHome } from "../../../base/tilde.ts";
import { aboutExtension } from "../../commands/addons.ts";
import { addons } from "../../words/addons.ts";
import type { Group, RuntimeTab } from "./tabs.ts";

export const hooksTab: RuntimeTab = {
  id: "hooks",
  title: () => addons.hooks.title,
  async groups(_, sheet): Promise<Group[]> {
    const files = await sheet.asker.ask("list_hooks", {});
    return files.map(({ path, hooks }) => ({
      title: fromHome(path, sheet.ui.env.HOME),
      rows: hooks.map(({ id, event, mode }) => [id, `${event} · ${mode}`]),
    }));
  },
};

export const extensionsTab: RuntimeTab = {
  id: "extensions",
  title: () => addons.extensions.title,
  async groups(_, sheet): Promise<Group[]> {
    const extensions = await sheet.asker.ask("list_extensions", {});
    const rows = extensions.map((each): Group["rows"][number] => [
      each.id,
      [aboutExtension(each), each.parts?.join(", ")].filter(Boolean).join(": "),
    ]);
    return [{ title: addons.extensions.title, rows }];
  },
};
