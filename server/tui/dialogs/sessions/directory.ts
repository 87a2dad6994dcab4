import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileError } from "../../../base/problem.ts";
import { expandHome, fromHome } from "../../../base/tilde.ts";
import type { Asker } from "../../asker.ts";
import { library } from "../../words/library.ts";
import { inBrief } from "../../words/problems.ts";
import type { Dialog, DialogHost } from "../dialog.ts";
import { Picker, type PickerItem } from "../picker.ts";

const MAX_FOLDERS = 200;
const words = library.directory;

/** `gone` is the working directory, if the question is asked because that has vanished. */
export async function directoryPicker(host: DialogHost, asker: Asker, gone?: string): Promise<Dialog> {
  const { ui } = host;
  const recent = await asker.ask("recent_folders", {});
  const cwd = ui.progress.session?.cwd ?? ".";
  const shorten = (path: string): string => fromHome(path, ui.env.HOME);
  const place = (typed: string): string => resolve(cwd, expandHome(typed, ui.env));
  const go = (path: string, label = shorten(path), detail?: string): PickerItem => ({
    ...{ label, detail, completion: join(shorten(path), "/") },
    run: (): void => host.send({ type: "chdir", path }),
  });
  const create = (path: string): PickerItem => ({
    label: words.create,
    detail: shorten(path),
    run(): void {
      try {
        mkdirSync(path, { recursive: true });
        host.send({ type: "chdir", path });
      } catch (error) {
        ui.notify(inBrief(fileError(`make ${path}`, error)), "warning");
      }
    },
  });

  const items = (text: string): PickerItem[] => {
    const typed = text.trim();
    const cut = typed.lastIndexOf("/") + 1;
    const [path, folder, start] = [place(typed), place(typed.slice(0, cut)), typed.slice(cut).toLowerCase()];
    const inside = foldersIn(folder, start).filter((each) => each !== path);
    const visited = recent.filter(
      (each) => each !== cwd && each !== path && each.toLowerCase().includes(typed.toLowerCase()),
    );
    let above = dirname(cwd);
    while (!existsSync(above)) above = dirname(above);
    return [
      ...(typed && isFolder(path) ? [go(path, words.use, shorten(path))] : []),
      ...visited.map((each) => go(each, undefined, words.recent)),
      ...inside.map((each) => go(each, `${basename(each)}/`)),
      ...(typed ? [] : [go(above, "../", shorten(above))]),
      ...(existsSync(path) ? [] : [create(path)]),
    ];
  };
  const title = gone ? words.gone : `${words.title} · ${shorten(cwd)}`;
  const spec = { title, body: gone && words.goneBody(shorten(gone)), field: { placeholder: words.placeholder }, items };
  return new Picker(spec, host, gone ? "offer" : undefined);
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Hidden ones show once a dot is typed. */
function foldersIn(folder: string, start: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => name.toLowerCase().startsWith(start) && (start || !name.startsWith(".")))
      .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(folder, entry.name))))
      .slice(0, MAX_FOLDERS)
      .map(({ name }) => join(folder, name));
  } catch {
    // Half a path is usually not a folder.
    return [];
  }
}
