import { letKeysIn } from "../../../base/paced.ts";
import {
  type AgentFile,
  agentTies,
  deleteAgent,
  isSuperfluous,
  marked,
  openAgentFiles,
  resetAgent,
  saveAgent,
} from "../../../config/agent-editing.ts";
import { agentShape } from "../../../config/agent-file.ts";
import { freeName } from "../../../config/config-edit.ts";
import { type FormData, toForm } from "../../../config/form-data.ts";
import type { DialogHost } from "../../dialogs/dialog.ts";
import { agents } from "../../words/agents.ts";
import { forms } from "../../words/forms.ts";
import { type Action, action } from "../controls.ts";
import type { Form } from "../form.ts";
import { Shelf, type ShelfTab } from "../shelf.ts";
import { type AgentPage, agentTabs } from "./tabs.ts";

export class AgentsDialog extends Shelf<AgentFile> {
  protected readonly words: typeof agents = agents;
  #pages: AgentPage[][] = [];

  /** Without a `tab` the list has the focus. */
  static async open(host: DialogHost, tab?: number): Promise<AgentsDialog> {
    const dialog = new AgentsDialog(host, agentShape);
    dialog.#pages = await Promise.all(agentTabs.map(({ load }) => Promise.all(load(dialog))));
    dialog.reload();
    dialog.tab = tab ?? 0;
    dialog.focusOn(tab === undefined ? "list" : "");
    return dialog;
  }

  protected load(): AgentFile[] {
    return openAgentFiles(this.ui.env);
  }

  protected nameOf({ data, id }: AgentFile): string {
    return String(data.display_name ?? data.name ?? id ?? agents.unnamed);
  }

  protected override labelOf(file: AgentFile): string {
    return marked(this.nameOf(file), file);
  }

  protected isInUse(file: AgentFile): boolean {
    return file.id !== undefined && this.nameOf(file) === this.ui.progress.session?.agent;
  }

  protected override get isChanged(): boolean {
    return super.isChanged || (this.file !== undefined && isSuperfluous(this.file));
  }

  protected tabs(form: Form, file: AgentFile): ShelfTab[] {
    const context = { form, file, sheet: this, files: this.files };
    return agentTabs.map(({ title }, index) => ({
      title: title(),
      pages: this.#pages[index]?.map((page) => page(context)) ?? [],
    }));
  }

  protected actions(file: AgentFile | undefined): [Action[], Action[]] {
    const { isBusy } = this;
    const blank = (): void => this.begin({ data: toForm(agentShape, {}) as FormData }, true);
    const locked = isBusy || file?.fault !== undefined;
    const remove = (): void => void (file && this.attempt(() => this.#delete(file)));
    return [
      [
        action("new", forms.new, () => this.leave(blank), { key: "n", locked: isBusy }),
        action("clone", forms.clone, () => file && this.#clone(file), { key: "c", locked }),
        file?.original
          ? action("reset", agents.reset, () => this.#reset(file), { key: "r", role: "error", locked })
          : action("delete", forms.delete, remove, { key: "d", role: "error", locked }),
      ],
      [],
    ];
  }

  protected async write(file: AgentFile, saved: (id: string) => void): Promise<void> {
    const name = await saveAgent(this.ui.env, file);
    // Each of these reads the file again.
    await letKeysIn();
    this.ui.send({ type: "adopt_edits", renamedAgent: file.id ? { from: file.id, to: name } : undefined });
    await letKeysIn();
    saved(name);
  }

  /** The copy has what is in the form, saved or not. */
  #clone(file: AgentFile): void {
    const [ids, names] = [this.files.map(({ id = "" }) => id), this.files.map((each) => this.nameOf(each))];
    const name = freeName(`${String(file.data.name ?? "agent").slice(0, 54)}-copy`, ids, "-");
    const display_name = freeName(forms.copyOf(this.nameOf(file)), names, " ");
    this.begin({ data: { ...structuredClone(file.data), name, display_name } }, false);
  }

  #reset(file: AgentFile): void {
    this.confirm(agents.resetTitle(this.nameOf(file)), agents.resetBody, agents.reset, () => {
      resetAgent(file);
      this.say(this.isChanged ? agents.saveReset : agents.alreadyReset);
    });
  }

  async #delete(file: AgentFile): Promise<void> {
    const { env } = this.ui;
    const { callers = [], isLastMain } = file.id ? await agentTies(env, file.id) : {};
    if (callers.length) return this.say(agents.stillCalled(callers.join(", ")), "error");
    if (isLastMain) return this.say(agents.keepsOne, "error");
    this.confirm(forms.deleteTitle(this.nameOf(file)), forms.noUndo, forms.delete, async () => {
      await deleteAgent(env, file);
      this.ui.send({ type: "adopt_edits" });
      this.reload();
    });
  }
}
