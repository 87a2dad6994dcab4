import { existsSync } from "node:fs";
import type { Companion } from "../buddy/companion.ts";
import { petPath } from "../buddy/path.ts";
import { fixed, type Section } from "../sidebar/tab.ts";
import type { Choice, Feature, SlashCommand, Ui } from "../ui.ts";
import { button, paragraph } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { buddy } from "../words/buddy.ts";
import { reasonOf } from "../words/problems.ts";

/** `/buddy` and its tab. Until there is a pet, none of its code loads. */
export function buddyFeature(ui: Ui): Feature {
  let companion: Companion | undefined;
  let wasInTurn = false;

  async function withCompanion(use?: (companion: Companion) => void | Promise<void>): Promise<void> {
    try {
      const { Companion } = await import("../buddy/companion.ts");
      companion ??= new Companion(ui);
      companion.refresh();
      await use?.(companion);
    } catch (error) {
      ui.notify(reasonOf(error), "warning");
    }
    ui.redraw();
  }

  const pet = (): void => void withCompanion((it) => it.stroke());

  function run(rest: string): void {
    const [, verb = "", name = ""] = /^(\S*)\s*(.*)$/s.exec(rest) ?? [];
    const action = verb.toLowerCase();
    void withCompanion(async (it) => {
      if (action === "name") await it.rename(name);
      else if (name || !/^(hatch|info|pet|mute)$/.test(action)) ui.notify(buddy.unknown, "warning");
      else if (action === "pet") await it.stroke();
      else if (action === "mute") await it.toggleMute();
      else {
        if (action === "hatch") await it.hatch();
        it.show(pet);
      }
    });
  }

  function choices(): Choice[] {
    const { hatch, name, ...others } = buddy.manual.options;
    if (!existsSync(petPath(ui.env))) return [{ value: "hatch", summary: hatch }];
    const plain = Object.entries(others).map(([value, summary]) => ({ value, summary }));
    return [...plain, { value: "name", usage: "<new-name>", summary: name }];
  }

  function sections({ theme }: Scene, width: number): Section[] {
    if (companion) companion.inSidebar = true;
    const action = (label: string, choose: () => void): Section =>
      fixed([[button(label, theme.fg.primary, false, theme)]], { choose });
    if (companion?.pet) return [fixed(companion.rows(width, theme)), action(buddy.pet, pet)];
    const hatch = (): void => void withCompanion((it) => it.hatch());
    return [fixed(paragraph(buddy.egg, width, theme.fg.faint)), action(buddy.hatch, hatch)];
  }

  return {
    react(event): void {
      companion?.asker.react(event);
      if (event.type === "configured" && existsSync(petPath(ui.env))) void withCompanion();
      else if (event.type === "activity") {
        const { activity } = event;
        const last = wasInTurn && activity.kind === "idle" ? activity.last : undefined;
        wasInTurn = activity.kind !== "idle" && (wasInTurn || activity.kind === "model");
        if (companion?.pet && (last === "done" || last === "failed")) void withCompanion((it) => it.turnEnded(last));
      }
    },
    sidebarTabs: [
      {
        id: "buddy",
        get title(): string {
          return buddy.title;
        },
        sections,
        leave(): void {
          if (companion) companion.inSidebar = false;
        },
      },
    ],
    get commands(): SlashCommand[] {
      return [{ names: ["buddy"], summary: buddy.summary, usage: "[command]", manual: buddy.manual, choices, run }];
    },
  };
}
