import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileError } from "../../base/problem.ts";
import { fromHome } from "../../base/tilde.ts";
import type { PickerItem } from "../dialogs/picker.ts";
import { forms } from "../words/forms.ts";
import { inBrief } from "../words/problems.ts";
import type { Sheet } from "./sheet.ts";

/** Walks from `folder` to a file whose name fits, or with no `files` to a folder. */
export function browse(sheet: Sheet, folder: string, files: RegExp | undefined, take: (path: string) => void): void {
  const enter = (path: string) => (): void => browse(sheet, path, files, take);
  const all: PickerItem[] = [
    ...(files ? [] : [{ label: forms.thisFolder, run: (): void => take(folder) }]),
    ...(dirname(folder) === folder ? [] : [{ label: "../", run: enter(dirname(folder)) }]),
  ];
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) all.push({ label: `${entry.name}/`, run: enter(path) });
      else if (files?.test(entry.name)) all.push({ label: entry.name, run: (): void => take(path) });
    }
  } catch (error) {
    sheet.say(inBrief(fileError(`read ${folder}`, error)), "error");
    return;
  }
  const items = (typed: string): PickerItem[] =>
    all.filter(({ label }) => label.toLowerCase().includes(typed.trim().toLowerCase()));
  sheet.offer({ title: fromHome(folder, sheet.ui.env.HOME), field: { placeholder: forms.filter }, items }, true);
}
