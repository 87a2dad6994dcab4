import { providers } from "../../config/providers.ts";
import { Draft } from "../input/draft.ts";
import { type Block, type Row, stack } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { field } from "../views/field.ts";
import { airIf, BOX_MARGINS, box, button, gap, onClick, paragraph, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { words } from "../words.ts";
import type { Dialog, DialogHost } from "./dialog.ts";

type FieldName = keyof typeof words.setup.fields;

const { setup } = words;
const LABEL_CELLS = 9;
const choices = [
  {
    provider: "anthropic",
    label: providers.anthropic.label,
    summary: providers.anthropic.defaultModel,
    ownAddress: false,
  },
  { provider: "openai", label: providers.openai.label, summary: providers.openai.defaultModel, ownAddress: false },
  { provider: "openai", label: setup.other, summary: setup.otherSummary, ownAddress: true },
] as const;
type Choice = (typeof choices)[number];

interface Form {
  choice: Choice;
  names: FieldName[];
  drafts: Record<FieldName, Draft>;
}

/** Collects a first model: a provider, then its key and model. */
export class SetupDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly #host: DialogHost;
  #form: Form | undefined;
  /** The highlighted provider, or the field with the caret. */
  #index = 0;
  #complaint = "";

  constructor(host: DialogHost) {
    this.#host = host;
  }

  get hints(): Hint[] {
    const { hints } = words;
    const next = this.#form && this.#index === this.#form.names.length - 1 ? setup.save : hints.next;
    return [
      { key: "enter", label: this.#form ? next : hints.choose },
      { key: "escape", label: this.#form ? hints.back : hints.later },
      { key: "ctrl+q", label: hints.quit },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const form = this.#form;
    const key = stroke.type === "key" ? stroke.name : undefined;
    const count = (form?.names ?? choices).length;
    const draft = form?.drafts[form.names[this.#index] ?? "modelId"];
    this.#complaint = "";
    if (key === "up" || key === "shift+tab") this.#index = (this.#index + count - 1) % count;
    else if (key === "down" || key === "tab") this.#index = (this.#index + 1) % count;
    else if (key === "escape" || key === "ctrl+c") this.#back();
    else if (key === "enter" && !form) this.#choose(choices[this.#index] ?? choices[0]);
    else if (key === "enter" && this.#index < count - 1) this.#index++;
    else if (key === "enter") this.#save();
    // A key pasted a step too early must not land in the input, where it would be drawn.
    else if (!draft) return stroke.type === "paste" && /^\s*\S+\s*$/.test(stroke.text);
    else if (stroke.type === "key") draft.press(stroke.name);
    else draft.insert(stroke.text.replace(/\s/g, ""));
    return true;
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    const form = this.#form;
    const questions = form ? this.#fields(form, inner, theme) : this.#choices(theme);
    const note = paragraph(this.#complaint || setup.intro, inner, theme.fg[this.#complaint ? "error" : "faint"]);
    const save = form ? [onClick([button(setup.save, theme.fg.primary, true, theme)], () => this.#save())] : [];
    const air = { rows: airIf(maxHeight >= 16) };
    const all = stack(air, questions, { rows: [...airIf(maxHeight >= 10), ...note] }, air, { rows: save });
    const title = form ? `${setup.title}: ${form.choice.label}` : setup.title;
    const body = { ...all, rows: all.rows.slice(0, Math.max(0, maxHeight - 2)) };
    return box(body, width, theme.fg.primary, { title: [span(title, theme.bold)] });
  }

  #choices(theme: Theme): Block {
    const rows = choices.map((choice, index): Row => {
      const chosen = index === this.#index;
      const styles = chosen ? [theme.fg.primary, theme.bold] : [];
      const name = span(`${chosen ? "›" : " "} ${choice.label.padEnd(LABEL_CELLS)}`, ...styles);
      return onClick([name, gap(2), span(choice.summary, theme.fg.faint)], () => this.#choose(choice));
    });
    return { rows };
  }

  #fields({ choice, names, drafts }: Form, width: number, theme: Theme): Block {
    const placeholders = {
      baseUrl: setup.addressExample,
      apiKey: choice.ownAddress ? setup.optional : "",
      modelId: "",
    };
    const block: Block = { rows: [] };
    names.forEach((name, index) => {
      const { rows, caret } = field(drafts[name], theme, {
        width: Math.min(72, width - LABEL_CELLS),
        maxRows: 1,
        placeholder: placeholders[name],
        secret: name === "apiKey",
        focus: () => {
          this.#index = index;
        },
      });
      const chosen = index === this.#index;
      const label = span(setup.fields[name].padEnd(LABEL_CELLS), theme.fg[chosen ? "primary" : "muted"]);
      block.rows.push([
        label,
        ...rows.flat().map((piece) => ({ ...piece, style: chosen ? theme.bg.surface : undefined })),
      ]);
      if (chosen) block.caret = { x: LABEL_CELLS + caret.x, y: index };
    });
    return block;
  }

  #choose(choice: Choice): void {
    const drafts = { baseUrl: new Draft(), apiKey: new Draft(), modelId: new Draft() };
    if (!choice.ownAddress) drafts.modelId.insert(choice.summary);
    this.#form = {
      choice,
      drafts,
      names: choice.ownAddress ? ["baseUrl", "apiKey", "modelId"] : ["apiKey", "modelId"],
    };
    this.#index = 0;
  }

  #back(): void {
    if (!this.#form) this.#host.close();
    [this.#form, this.#index] = [undefined, 0];
  }

  #save(): void {
    if (!this.#form) return;
    const { choice, names, drafts } = this.#form;
    const values = { baseUrl: drafts.baseUrl.value, apiKey: drafts.apiKey.value, modelId: drafts.modelId.value };
    const valid = {
      baseUrl: /^https?:\/\//i.test(values.baseUrl) && URL.canParse(values.baseUrl),
      apiKey: choice.ownAddress || values.apiKey !== "",
      modelId: values.modelId !== "",
    };
    const wrong = names.find((name) => !valid[name]);
    if (wrong) {
      [this.#index, this.#complaint] = [names.indexOf(wrong), setup.missing[wrong]];
      return;
    }
    // Every compatible service speaks Chat Completions, but few besides OpenAI speak Responses.
    const apiStyle = choice.provider === "openai" && !choice.ownAddress ? "responses" : "chat_completions";
    this.#host.send({ type: "add_model", draft: { provider: choice.provider, apiStyle, ...values } });
  }
}
