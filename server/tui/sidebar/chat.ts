import { Asker } from "../asker.ts";
import type { Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Feature, Ui } from "../ui.ts";
import { span } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { words } from "../words.ts";
import { ChangedFiles } from "./changed-files.ts";
import type { Section } from "./tab.ts";
import { Turns } from "./turns.ts";

export const CHANGE_MARKS = { added: ["A", "success"], modified: ["M", "warning"], deleted: ["D", "error"] } as const;

/** The sidebar's first tab: the turns, and the files that they changed. */
export function chatTabFeature(ui: Ui): Feature {
  const asker = new Asker(ui);
  const [turns, changed] = [new Turns(ui), new ChangedFiles(ui, asker)];

  function turnList({ theme: { fg, dim }, sidebar }: Scene, width: number): Section {
    const digits = String(turns.length).length;
    return {
      length: turns.length,
      anchor: turns.length - 1,
      row(index): Row {
        const isCompacted = turns.isCompacted(index);
        // These rows are written again whenever the conversation scrolls, and a change of colour takes four times the bytes.
        const number = span(`${String(index + 1).padStart(digits)}  `, isCompacted ? fg.faint : dim);
        const text = clip(turns.at(index)?.text ?? "…", width - number.width);
        return [number, isCompacted ? span(text, fg.faint) : span(text)];
      },
      choose(index): void {
        const turn = turns.at(index);
        if (turn) ui.pane?.reveal(turn.id);
        sidebar.blur();
      },
    };
  }

  function fileList({ theme: { fg } }: Scene, width: number): Section {
    const { list } = changed;
    return {
      title: words.sidebar.changedFiles,
      note: String(list.length),
      length: list.length,
      row(index): Row {
        const { name = "", change = "modified" } = list[index] ?? {};
        const [mark, colour] = CHANGE_MARKS[change];
        return [span(`${mark}  `, fg[colour]), span(clip(name, width - 3, "start"))];
      },
      choose(index): void {
        const name = list[index]?.name;
        ui.open(async (host) => (await import("../dialogs/sessions/index.ts")).sessionDiff(host, asker, name));
      },
    };
  }

  return {
    react(event): void {
      for (const part of [asker, turns, changed]) part.react(event);
    },
    sidebarTabs: [
      {
        id: "chat",
        get title(): string {
          return words.sidebar.chat;
        },
        get empty(): string {
          return words.sidebar.noTurns;
        },
        sections: (scene, width) => [turnList(scene, width), fileList(scene, width)],
      },
    ],
  };
}
