import type { Option } from "../../agent/setup/protocol.ts";
import { printableLine } from "../../base/printable.ts";
import type { Dialog, DialogHost } from "../dialogs/dialog.ts";
import { cell } from "../dialogs/sessions/parts.ts";
import { Draft } from "../input/draft.ts";
import { type Block, stack } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { field } from "../views/field.ts";
import { airIf, BOX_MARGINS, box, button, gap, onClick, paragraph, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { builtIn } from "../words/built-in.ts";
import { workflow as words } from "../words/workflow.ts";
import { turned } from "./strip.ts";

const LABEL_CELLS = 11;
const MAX_INPUT_ROWS = 6;

type Field = "input" | "model" | "directory";

export interface StartValues {
  input: string;
  model?: string;
  cwd: string;
}

export interface StartSpec {
  description: string;
  models: Option[];
  values: StartValues;
  isDirectoryFixed: boolean;
  start(values: StartValues): void;
}

/** What a run starts with. */
export class StartForm implements Dialog {
  readonly hasKeyboard = true;
  readonly #spec: StartSpec;
  readonly #host: DialogHost;
  readonly #fields: Field[];
  readonly #drafts = { input: new Draft(), directory: new Draft() };
  /** 0 leaves it to the settings. */
  #model: number;
  #focus: Field = "input";

  constructor(spec: StartSpec, host: DialogHost) {
    [this.#spec, this.#host] = [spec, host];
    this.#fields = spec.isDirectoryFixed ? ["input", "model"] : ["input", "model", "directory"];
    this.#drafts.input.insert(spec.values.input);
    this.#drafts.directory.insert(spec.values.cwd);
    this.#model = spec.models.findIndex(({ id }) => id === spec.values.model) + 1;
  }

  get hints(): Hint[] {
    const { start, field, newline, back } = words.keys;
    const own = this.#focus === "input" ? [{ key: "ctrl+j", label: newline }] : [];
    return [{ key: "enter", label: start }, { key: "escape", label: back }, { key: "tab", label: field }, ...own];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : "";
    const focus = this.#focus;
    const draft = focus === "model" ? undefined : this.#drafts[focus];
    if (key === "escape" || key === "ctrl+c") this.#host.close();
    else if (key === "enter") this.#start();
    else if (stroke.type !== "key")
      draft?.insert(focus === "input" ? stroke.text : stroke.text.replace(/[\r\n]+/g, ""));
    else if (key === "newline" && focus === "input") draft?.insert("\n");
    else if (!draft && (key === "left" || key === "right")) this.#turnModel(key === "left" ? -1 : 1);
    else if (!draft?.press(key)) {
      const step = { tab: 1, down: 1, "shift+tab": -1, up: -1 }[key] ?? 0;
      this.#focus = this.#fields[turned(this.#fields.indexOf(focus), step, this.#fields.length)] as Field;
    }
    return true;
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const { description, models, values, isDirectoryFixed } = this.#spec;
    const inner = Math.max(1, width - BOX_MARGINS);
    const room = Math.max(1, inner - LABEL_CELLS);
    const labelled = (name: Field, { rows, caret }: Block): Block => {
      const isOn = name === this.#focus;
      const label = cell(words.form[name], LABEL_CELLS, theme.fg[isOn ? "primary" : "muted"]);
      return {
        rows: rows.map((row, y) => [y ? gap(LABEL_CELLS) : label, ...row]),
        caret: isOn && caret ? { x: caret.x + LABEL_CELLS, y: caret.y } : undefined,
      };
    };
    const typed = (name: "input" | "directory", maxRows: number, placeholder = ""): Block => {
      const focus = (): void => {
        this.#focus = name;
      };
      return labelled(name, field(this.#drafts[name], theme, { width: room, maxRows, placeholder, focus }));
    };
    const name = span(clip(printableLine(models[this.#model - 1]?.name ?? words.form.usual), room - 4));
    const arrows = theme.fg[this.#focus === "model" ? "primary" : "faint"];
    const model = [
      ...onClick([span("‹ ", arrows)], () => this.#turnModel(-1)),
      ...onClick([name, span(" ›", arrows)], () => this.#turnModel(1)),
    ];
    const about =
      description && maxHeight >= 12
        ? [...paragraph(builtIn.say(description), inner, theme.fg.muted).slice(0, 4), ...airIf(true)]
        : [];
    const body = stack(
      { rows: about },
      typed("input", Math.max(1, Math.min(MAX_INPUT_ROWS, maxHeight - about.length - 4)), words.form.placeholder),
      labelled("model", { rows: [model] }),
      isDirectoryFixed
        ? labelled("directory", { rows: [[cell(values.cwd, room, theme.fg.faint, "start")]] })
        : typed("directory", 1),
    );
    return box(body, width, theme.fg.primary, {
      title: [span(words.form.title, theme.bold)],
      bottomRight: onClick([button(words.keys.start, theme.fg.primary, true, theme)], () => this.#start()),
    });
  }

  #turnModel(step: number): void {
    [this.#focus, this.#model] = ["model", turned(this.#model, step, this.#spec.models.length + 1)];
  }

  #start(): void {
    const { models, values, start } = this.#spec;
    const { input, directory } = this.#drafts;
    this.#host.close();
    start({ input: input.value, model: models[this.#model - 1]?.id, cwd: directory.value.trim() || values.cwd });
  }
}
