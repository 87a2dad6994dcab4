import type { ListedExtension } from "../../../agent/extensions/protocol.ts";
import { addons } from "../../words/addons.ts";
import { faults } from "../../words/faults.ts";
import { reasonOf } from "../../words/problems.ts";
import { toggle } from "../controls.ts";
import { heading, type Line } from "../line.ts";
import type { Sheet } from "../sheet.ts";
import type { AgentPage } from "./tabs.ts";

const { extensions: words } = addons;

/** A switch for each extension that there is, or that the agent names. */
export function extensionsPage(sheet: Sheet): AgentPage {
  let known: ListedExtension[] = [];
  let isAsked = false;
  async function ask(): Promise<void> {
    isAsked = true;
    known = await sheet.asker.ask("list_extensions", {});
    sheet.ui.redraw();
  }

  return ({ form }) => {
    function lines(path: string): Line[] {
      // The core answers a dialog only once it shows.
      if (!isAsked) ask().catch((error) => sheet.say(reasonOf(error), "error"));
      const chosen = (form.get(path) ?? []) as string[];
      const line = (id: string): Line => {
        const found = known.find((each) => each.id === id);
        const fault = found?.fault && faults.ofExtension(found.fault);
        const about = found ? (fault ?? `${words.origins[found.origin]} · ${found.path}`) : words.missing;
        const set = (on: boolean): void => form.set(path, on ? [...chosen, id] : chosen.filter((each) => each !== id));
        return { label: id, controls: [{ ...toggle(`${path}.${id}`, chosen.includes(id), set), about }] };
      };
      return [heading(words.title), ...[...new Set([...known.map(({ id }) => id), ...chosen])].map(line)];
    }
    return { keys: ["extensions"], labels: {}, looks: { extensions: { lines } } };
  };
}
