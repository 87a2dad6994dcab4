import type { ListedExtension } from "../../agent/extensions/protocol.ts";
import { Asker } from "../asker.ts";
import { pick } from "../dialogs/pick.ts";
import { HooksTab } from "../sidebar/hooks.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { addons } from "../words/addons.ts";
import { faults } from "../words/faults.ts";
import { reasonOf } from "../words/problems.ts";

const { extensions: words } = addons;

/** Where an extension comes from, and why it is not at work, if it is not. */
export function aboutExtension({ origin, on, wanted, fault }: ListedExtension): string {
  const state = !on ? words.off : wanted ? words.on : words.unused;
  return `${words.origins[origin]} · ${fault ? faults.ofExtension(fault) : state}`;
}

/** The runs of hooks, and switching extensions. */
export function addonsFeature(ui: Ui): Feature {
  const [tab, asker] = [new HooksTab(ui), new Asker(ui)];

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
      else asker.react(event);
    },
    get commands(): SlashCommand[] {
      const run = (): void =>
        void asker.ask("list_extensions", {}).then(offer, (error) => ui.notify(reasonOf(error), "warning"));
      return [{ names: ["extensions"], summary: words.summary, manual: words.manual, run }];
    },
  };
}
