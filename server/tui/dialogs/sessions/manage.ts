import { spawn } from "node:child_process";
import type { SessionSummary } from "../../../agent/library/protocol.ts";
import { findOpener } from "../../../base/desktop.ts";
import type { Asker } from "../../asker.ts";
import { confirmStopping } from "../../commands/tasks.ts";
import { builtIn } from "../../words/built-in.ts";
import { library } from "../../words/library.ts";
import { reasonOf } from "../../words/problems.ts";
import type { Dialog, DialogHost } from "../dialog.ts";
import { Picker, type PickerItem } from "../picker.ts";

// What a file manager needs, and none of the user's keys.
const DESKTOP_VARIABLES = /^(PATH|HOME|LANG|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|(XDG|DBUS|DESKTOP|KDE|GNOME)_\w+)$/;

/** `onDone` is given the reason if it could not be deleted. */
export function deleteQuestion(
  host: DialogHost,
  asker: Asker,
  { id, shortId, title }: Pick<SessionSummary, "id" | "shortId" | "title">,
  onDone: (problem?: string) => void,
): Dialog {
  const { remove } = library;
  const isOpen = id === host.ui.progress.session?.id;
  const ask = (): void =>
    void asker.ask("delete_session", { id }).then(
      () => onDone(),
      (error) => onDone(reasonOf(error)),
    );
  const run = (): void => (isOpen ? confirmStopping(host.ui, ask) : ask());
  const items = [
    { label: remove.keep },
    { label: remove.accept, detail: isOpen ? remove.andNew : undefined, danger: true, run },
  ];
  return new Picker(
    { title: remove.title, body: remove.body(`${shortId}  ${builtIn.title(title)}`), items },
    host,
    undefined,
  );
}

export async function clearQuestion(host: DialogHost, asker: Asker): Promise<Dialog> {
  const session = await asker.ask("describe_session", {});
  return deleteQuestion(host, asker, session, (problem) => problem && host.ui.notify(problem, "warning"));
}

export async function fork(host: DialogHost, asker: Asker): Promise<Dialog> {
  const { id, shortId } = await asker.ask("fork_session", {});
  const { title, body, stay, go } = library.fork;
  const run = (): void => confirmStopping(host.ui, () => host.send({ type: "open_session", id }));
  return new Picker({ title: title(shortId), body, items: [{ label: stay }, { label: go, run }] }, host, undefined);
}

export async function titleEditor(host: DialogHost, asker: Asker): Promise<Dialog> {
  const { ui } = host;
  const { rename } = library;
  const { id, title: current, isCustom, folder } = await asker.ask("describe_session", {});
  const copy = (text: string) => (): void => {
    ui.copy(text);
    ui.notify(rename.copied);
  };
  const opener = findOpener(ui.env);
  const openFolder = (program: string) => (): void => {
    const fail = (): void => ui.notify(rename.notOpened(folder), "warning");
    const env = Object.fromEntries(Object.entries(ui.env).filter(([name]) => DESKTOP_VARIABLES.test(name)));
    const child = spawn(program, [folder], { env, stdio: "ignore", detached: true });
    child.on("error", fail).on("exit", (code) => code && fail());
    child.unref();
  };
  const ofFolder = opener
    ? { label: rename.openFolder, run: openFolder(opener) }
    : { label: rename.copyFolder, run: copy(folder) };
  const items = (title: string): PickerItem[] => [
    { label: title.trim() ? rename.save : rename.automatic, run: (): void => host.send({ type: "rename", title }) },
    { label: rename.copyId, detail: id, run: copy(id) },
    ...(ui.progress.session?.saved ? [{ ...ofFolder, detail: folder }] : []),
  ];
  const field = { placeholder: (!isCustom && current) || rename.placeholder, initial: isCustom ? current : "" };
  return new Picker({ title: rename.title, field, items }, host, undefined);
}
