import { toProblem } from "../../../base/problem.ts";
import { freeName } from "../../../config/config-edit.ts";
import { type FormData, fromForm, toForm } from "../../../config/form-data.ts";
import type { ListedModel } from "../../../config/model-draft.ts";
import {
  checkModel,
  deleteModel,
  type ModelFile,
  modelShape,
  openModelFiles,
  saveModel,
} from "../../../config/model-editing.ts";
import { previewKeys } from "../../../config/model-saving.ts";
import type { DialogHost } from "../../dialogs/dialog.ts";
import type { PickerItem } from "../../dialogs/picker.ts";
import { forms } from "../../words/forms.ts";
import { models } from "../../words/models.ts";
import { inFull, reasonOf } from "../../words/problems.ts";
import { setup } from "../../words/setup.ts";
import { type Action, action } from "../controls.ts";
import type { Form } from "../form.ts";
import { Shelf, type ShelfTab } from "../shelf.ts";
import { addCaching, needsReminder } from "./caching.ts";
import { modelPage } from "./page.ts";

const isInJson = (file: ModelFile): boolean => file.path?.endsWith(".json") ?? false;

export class ModelsDialog extends Shelf<ModelFile> {
  protected readonly words: typeof models = models;

  constructor(host: DialogHost) {
    super(host, modelShape);
    this.reload();
    this.focusOn("list");
  }

  protected load(): ModelFile[] {
    return openModelFiles(this.ui.env);
  }

  protected nameOf({ data, id }: ModelFile): string {
    return String(data.name ?? id ?? models.unnamed);
  }

  protected isInUse({ id }: ModelFile): boolean {
    return id !== undefined && id === this.ui.progress.session?.model?.id;
  }

  protected override lockOf(file: ModelFile): string | undefined {
    return isInJson(file) ? models.inJson : super.lockOf(file);
  }

  protected tabs(form: Form, file: ModelFile): ShelfTab[] {
    return [{ title: "", pages: [modelPage(form, this, () => void this.attempt(() => this.#browse(file)))] }];
  }

  protected actions(file: ModelFile | undefined): [Action[], Action[]] {
    const { isBusy } = this;
    const blank = (): void => this.begin({ data: toForm(modelShape, {}) as FormData }, true);
    const onFile = (task: (file: ModelFile) => void | Promise<void>) => (): void =>
      void (file && this.attempt(() => task(file)));
    const isUnsound = !file || file.fault !== undefined;
    const isLast = !this.files.some((other) => other !== file && other.profile) && file?.profile !== undefined;
    const isKept =
      !file || isLast || isInJson(file) || (!file.path && file.id !== undefined) || file.fault !== undefined;
    return [
      [
        action("new", forms.new, () => this.leave(blank), { key: "n", locked: isBusy }),
        action(
          "clone",
          forms.clone,
          onFile((file) => this.#clone(file)),
          { key: "c", locked: isBusy || isUnsound },
        ),
        action(
          "delete",
          forms.delete,
          onFile((file) => this.#delete(file)),
          {
            ...{ key: "d", role: "error", locked: isBusy || isKept },
            about: isLast ? models.keepsOne : undefined,
          },
        ),
      ],
      [
        action(
          "test",
          forms.test,
          onFile((file) => this.#test(file)),
          { key: "t", locked: isUnsound, about: models.aboutTest },
        ),
      ],
    ];
  }

  protected async write(file: ModelFile, saved: (id: string) => void): Promise<void> {
    const save = async (): Promise<void> => {
      const id = await saveModel(this.ui.env, file);
      this.ui.send({ type: "adopt_edits" });
      saved(id);
    };
    if (!needsReminder(file.profile, checkModel(this.ui.env, file))) return save();
    const asIs = (): void => void this.attempt(save);
    const withCaching = (): void => {
      addCaching(file.data);
      asIs();
    };
    const { title, body, add, skip } = models.caching;
    this.offer({
      title,
      body,
      items: [
        { label: add, run: withCaching },
        { label: skip, run: asIs },
      ],
    });
  }

  /** The copy has what is in the form, saved or not. */
  async #clone(file: ModelFile): Promise<void> {
    const names = this.files.map((each) => this.nameOf(each));
    const name = freeName(forms.copyOf(this.nameOf(file)), names, " ");
    const id = await saveModel(this.ui.env, { data: { ...file.data, id: undefined, name } });
    this.ui.send({ type: "adopt_edits" });
    this.reload((each) => each.id === id);
    this.focusOn("name");
    this.say(models.cloned, "success");
  }

  #delete(file: ModelFile): void {
    this.confirm(forms.deleteTitle(this.nameOf(file)), forms.noUndo, forms.delete, () => {
      deleteModel(this.ui.env, file);
      this.ui.send({ type: "adopt_edits" });
      this.reload();
    });
  }

  /** What the form says, as a profile's keys. Throws a `ConfigFault` if they make none. */
  #keys(file: ModelFile, more: FormData = {}): FormData {
    const keys = { ...(fromForm(modelShape, { ...file.data, ...more }) as FormData), name: this.nameOf(file) };
    previewKeys(this.ui.env, keys);
    return keys;
  }

  #test(file: ModelFile): void {
    const [keys, startedMs] = [this.#keys(file), Date.now()];
    this.say(models.testing);
    this.asker.ask("test_model", { keys }).then(
      (text) => {
        if (this.file === file)
          this.say(`✓ ${models.answered(Date.now() - startedMs, text.trim().slice(0, 80))}`, "success");
      },
      (error) => {
        if (this.file === file) this.say(`✗ ${inFull(toProblem(error))}`, "error");
      },
    );
  }

  #browse(file: ModelFile): void {
    const keys = this.#keys(file, { model_id: "any" });
    const { host } = new URL(previewKeys(this.ui.env, keys).baseUrl);
    this.say(setup.listing(host));
    const take = ({ modelId, contextTokens, outputTokens, vision }: ListedModel): void => {
      const told = { model_id: modelId, max_context_tokens: contextTokens, max_output_tokens: outputTokens, vision };
      for (const [key, value] of Object.entries(told)) if (value !== undefined) file.data[key] = String(value);
      this.focusOn("model_id");
    };
    const show = (listed: ListedModel[]): void => {
      if (this.file !== file) return;
      const { length } = listed;
      this.say(setup.listed(length, length, host));
      const items = (typed: string): PickerItem[] =>
        listed
          .filter(({ modelId }) => modelId.toLowerCase().includes(typed.trim().toLowerCase()))
          .map((model) => ({
            label: model.modelId,
            detail: model.contextTokens ? setup.window(model.contextTokens) : undefined,
            run: (): void => take(model),
          }));
      if (length) this.offer({ title: host, field: { placeholder: forms.filter }, items }, true);
    };
    this.asker.ask("list_models", { keys }).then(show, (error) => {
      if (this.file === file) this.say(reasonOf(error), "error");
    });
  }
}
