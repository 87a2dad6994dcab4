import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { findOpener } from "../../base/desktop.ts";
import { pick } from "../dialogs/pick.ts";
import type { PickerItem } from "../dialogs/picker.ts";
import { Mentions } from "../input/mentions.ts";
import type { Feature, Ui } from "../ui.ts";
import { reasonOf } from "../words/problems.ts";
import { words } from "../words.ts";

const LABEL_CHARS = 400;

/** Ways to fill the input besides typing: file names, earlier prompts, a whole screen and the clipboard. */
export function inputFeature(ui: Ui): Feature {
  const mentions = new Mentions(ui);
  const images: string[] = [];

  function searchHistory(): void {
    const prompts = ui.composer.history.list().map((text) => ({ text, lower: text.toLowerCase() }));
    const items = (typed: string): PickerItem[] => {
      const wanted = typed.toLowerCase().split(/\s+/);
      return prompts
        .filter(({ lower }) => wanted.every((word) => lower.includes(word)))
        .map(({ text }) => ({
          label: text.slice(0, LABEL_CHARS).trim().replace(/\s+/g, " "),
          run: () => ui.composer.replace(text),
        }));
    };
    const { title, placeholder, none } = words.history;
    pick(ui, { title, field: { placeholder }, items, empty: none }, { private: true });
  }

  async function pasteImage(): Promise<void> {
    if (ui.isServed || !findOpener(ui.env)) return ui.notify(words.clipboard.elsewhere);
    try {
      const path = await (await import("../input/clipboard.ts")).saveClipboardImage(ui.secrets.strip(ui.env));
      images.push(path);
      ui.composer.draft.attach(path);
      ui.redraw();
    } catch (error) {
      ui.notify(reasonOf(error), "warning");
    }
  }

  function openEditor(): void {
    ui.open(async (host) => new (await import("../dialogs/editor.ts")).EditorDialog(host));
  }

  return {
    react: (event) => mentions.react(event),
    suggest: (draft, settled) => mentions.suggest(draft, settled),
    inputKeys: { "ctrl+r": searchHistory, "ctrl+o": openEditor, "ctrl+v": () => void pasteImage() },
    close(): void {
      for (const path of images) rmSync(dirname(path), { recursive: true, force: true });
    },
  };
}
