import { IcodeError } from "../../base/problem.ts";
import { fromHome } from "../../base/tilde.ts";
import { ConfigFault } from "../../config/config-file.ts";
import type { ProfileFile } from "../../config/profile-file.ts";
import type { Shape } from "../../config/shape.ts";
import type { DialogHost } from "../dialogs/dialog.ts";
import { faults } from "../words/faults.ts";
import { forms } from "../words/forms.ts";
import { type Action, action } from "./controls.ts";
import { Form, type Page } from "./form.ts";
import { note } from "./line.ts";
import type { Menu } from "./menus.ts";
import { Sheet } from "./sheet.ts";
import type { SheetView } from "./sheet-view.ts";

export interface ShelfTab {
  title: string;
  pages: Page[];
}

/** Equal for two forms that say the same. */
const fingerprint = (file: ProfileFile | undefined): string =>
  JSON.stringify(file?.data ?? {}, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort())
      : value?.length === 0
        ? undefined
        : value,
  );

/** A sheet for profiles: their list, and a form for one of them whose changes wait for Save. */
export abstract class Shelf<File extends ProfileFile & { id?: string }> extends Sheet {
  protected files: File[] = [];
  protected file: File | undefined;
  protected tab = 0;
  readonly #shape: Shape;
  #saved = "";

  constructor(host: DialogHost, shape: Shape) {
    super(host);
    this.#shape = shape;
  }

  protected abstract get words(): { title: string; none: string };
  protected abstract load(): File[];
  protected abstract nameOf(file: File): string;
  protected abstract isInUse(file: File): boolean;
  /** With one tab, no tabs are drawn. */
  protected abstract tabs(form: Form, file: File): ShelfTab[];
  /** Those at the left, and any before Save. */
  protected abstract actions(file: File | undefined): [Action[], Action[]];
  /** Writes the file and gives its id, unless the user is being asked something first. `saved` is then called later. */
  protected abstract write(file: File, saved: (id: string) => void): Promise<void>;

  /** Its name in the list. */
  protected labelOf(file: File): string {
    return this.nameOf(file);
  }

  /** Why this file cannot be changed. */
  protected lockOf(file: File): string | undefined {
    return file.fault && forms.unreadable;
  }

  protected get isBusy(): boolean {
    return this.ui.progress.busy;
  }

  protected get isChanged(): boolean {
    return fingerprint(this.file) !== this.#saved;
  }

  /** Reads the files again, and shows the one that fits, or else the one in use. */
  protected reload(fits: (file: File) => boolean = () => false): void {
    this.files = this.#load();
    this.#show(this.files.find(fits) ?? this.files.find((file) => this.isInUse(file)) ?? this.files[0]);
  }

  /** Shows a profile that has no file yet. */
  protected begin(file: File, isBlank: boolean): void {
    this.files = [...this.#load(), file];
    this.#show(file);
    if (!isBlank) this.#saved = "";
    this.tab = 0;
    this.focusOn("");
  }

  protected confirm(title: string, body: string, label: string, task: () => void | Promise<void>): void {
    const run = (): void => void this.attempt(task);
    this.offer({ title, body, items: [{ label: forms.cancel }, { label, danger: true, run }] });
  }

  protected override leave(go: () => void): void {
    if (this.file && this.isChanged) this.#askToSave(this.file, go);
    else go();
  }

  #askToSave(file: File, go: () => void): void {
    const save = { label: forms.save, run: (): void => this.#save(file, go) };
    const discard = (): void => {
      this.reload(({ id }) => id === file.id);
      go();
    };
    this.offer({
      title: forms.unsaved,
      body: forms.unsavedIn(this.nameOf(file)),
      items: [
        { label: forms.keepEditing },
        ...(this.isBusy ? [] : [save]),
        { label: forms.discard, danger: true, run: discard },
      ],
    });
  }

  /** A fault in the form starts with the path of its field, which then gets the focus. */
  protected override complain(error: unknown): void {
    const { file } = this;
    if (error instanceof IcodeError && error.code === "file_changed") this.say(forms.changedMeanwhile, "error");
    else if (error instanceof ConfigFault && file) {
      const [, path = "", fault = ""] = /^(\S+) (.*)/s.exec(error.message) ?? [];
      const { form, tabs } = this.#form(file);
      const { id, key, name } = form.locate(path);
      this.tab = Math.max(
        0,
        tabs.findIndex(({ pages }) => pages.some(({ keys }) => keys.includes(key))),
      );
      this.focusOn(id);
      this.say(faults.inField(name, fault), "error");
    } else super.complain(error);
  }

  protected view(): SheetView {
    const { file, files, isChanged, isBusy } = this;
    const locked = isBusy ? forms.busy : file && this.lockOf(file);
    const [left, right] = this.actions(file);
    const { form, tabs = [] } = file && !file.fault ? this.#form(file) : {};
    const save = action("save", forms.save, () => file && this.#save(file), {
      ...{ role: "success", key: "ctrl+s" },
      locked: Boolean(locked) || !file || (!isChanged && file.id !== undefined),
    });
    const list: Menu = {
      items: files.map((each) => ({ label: this.labelOf(each), mark: this.#markOf(each) })),
      index: file ? files.indexOf(file) : 0,
      select: (index) =>
        this.leave(() => this.reload(({ id, path }) => id === files[index]?.id && path === files[index]?.path)),
    };
    const select = (index: number): void => {
      this.tab = index;
    };
    return {
      ...{ title: this.words.title, list, locked },
      tabs:
        tabs.length > 1 ? { items: tabs.map(({ title }) => ({ label: title })), index: this.tab, select } : undefined,
      lines: tabs[this.tab]?.pages.flatMap((page) => form?.linesOf(page) ?? []) ?? [
        file?.fault ? note(faults.inFile(file.fault), "error") : note(this.words.none, "muted"),
      ],
      actions: [left, [...right, save, this.closeAction]],
      footnote: file?.path && fromHome(file.path, this.ui.env.HOME),
      state: locked
        ? { text: forms.readOnly, role: "warning" }
        : isChanged
          ? { text: forms.unsaved, role: "warning" }
          : undefined,
    };
  }

  #load(): File[] {
    try {
      return this.load();
    } catch (error) {
      this.complain(error);
      return [];
    }
  }

  #markOf(file: File): Menu["items"][number]["mark"] {
    if (file.fault) return { text: "!", role: "error" };
    return this.isInUse(file) ? { text: "●", role: "success" } : undefined;
  }

  #form(file: File): { form: Form; tabs: ShelfTab[] } {
    const form = new Form(this, this.#shape, file.data);
    const tabs = this.tabs(form, file);
    form.use(tabs.flatMap(({ pages }) => pages));
    return { form, tabs };
  }

  #show(file: File | undefined): void {
    if (file?.id !== this.file?.id) this.pane.rewind();
    [this.file, this.#saved] = [file, fingerprint(file)];
    this.texts.forget();
  }

  #save(file: File, then?: () => void): void {
    void this.attempt(() =>
      this.write(file, (saved) => {
        this.reload(({ id }) => id === saved);
        this.say(forms.saved, "success");
        then?.();
      }),
    );
  }
}
