import type { ListedExtension } from "../../agent/extensions/protocol.ts";
import { pick } from "../dialogs/pick.ts";
import { HooksTab } from "../sidebar/hooks.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { addons } from "../words/addons.ts";

const { extensions: words } = addons;
// The dialogs number their own requests from 1.
const REQUEST_ID = 0;

/** Where an extension comes from, and why it is not at work, if it is not. */
export function aboutExtension({ origin, on, wanted, fault }: ListedExtension): string {
  return `${words.origins[origin]} · ${fault ?? (!on ? words.off : wanted ? words.on : words.unused)}`;
}

/** The runs of hooks, and switching extensions. */
export function addonsFeature(ui: Ui): Feature {
  const tab = new HooksTab(ui);

  function offer(extensions: ListedExtension[]): void {
    const items = extensions.map((extension) => ({
      label: `${extension.on ? "●" : "○"} ${extension.id}`,
      detail: aboutExtension(extension),
      run(): void {
        ui.send({ type: "switch_extension", id: extension.id, on: !extension.on });
        if (!ui.progress.busy) ui.notify(words.switched(extension.id, !extension.on));
      },
    }));
    pick(ui, { title: words.title, body: words.hint, items }, { private: true });
  }

  return {
    sidebarTabs: [tab],
    react(event): void {
      if (event.type === "hook_run") tab.add(event.run);
      else if (event.type === "extensions" && event.requestId === REQUEST_ID) offer(event.extensions);
    },
    get commands(): SlashCommand[] {
      const run = (): void => ui.send({ type: "list_extensions", requestId: REQUEST_ID });
      return [{ names: ["extensions"], summary: words.summary, manual: words.manual, run }];
    },
  };
}
