import type { AgentEvent } from "../../agent/protocol.ts";
import { Asker } from "../asker.ts";
import { type Block, type Row, stack } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { field } from "../views/field.ts";
import { airIf, BOX_MARGINS, box, gap, onClick, paragraph, rowWidth, span, spread } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { topFor, within } from "../views/scroll.ts";
import { forms } from "../words/forms.ts";
import { setup } from "../words/setup.ts";
import { words } from "../words.ts";
import type { Dialog, DialogHost } from "./dialog.ts";
import { type FieldName, type Offer, SetupForm } from "./setup-form.ts";
import { type Service, services } from "./setup-services.ts";

const LABEL_CELLS = 9;
const SERVICE_CELLS = 12;
const FIELD_CELLS = 72;
// Below this, ids need the room more than they need to line up with their field.
const NARROW_CELLS = 50;
const MAX_OFFER_ROWS = 8;

const padded = (text: string, cells: number): string => text + " ".repeat(Math.max(0, cells - widthOf(text)));

/** Collects a first model: a service, then its address and key, then one of its models. */
export class SetupDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly #host: DialogHost;
  readonly #asker: Asker;
  #form: SetupForm | undefined;
  /** The field with the caret. */
  #field: FieldName = "apiKey";
  /** The highlighted service or model, and the first one in view. */
  #row = 0;
  #top = 0;
  #complaint = "";

  constructor(host: DialogHost) {
    [this.#host, this.#asker] = [host, new Asker(host.ui)];
  }

  get hints(): Hint[] {
    const { hints } = words;
    const next = this.#field === "modelId" ? setup.save : hints.next;
    return [
      { key: "enter", label: this.#form ? next : hints.choose },
      { key: "escape", label: this.#form ? hints.back : hints.later },
      ...(this.#form ? [] : [{ key: "f4", label: forms.keys.f4 }]),
      { key: "ctrl+q", label: hints.quit },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : undefined;
    this.#complaint = "";
    if (key === "escape" || key === "ctrl+c") this.#back();
    else if (this.#form) this.#edit(this.#form, stroke);
    else if (key === "up" || key === "shift+tab") this.#row = (this.#row + services.length - 1) % services.length;
    else if (key === "down" || key === "tab") this.#row = (this.#row + 1) % services.length;
    else if (key === "enter") this.#choose(services[this.#row]);
    // A key pasted a step too early must not land in the input, where it would be drawn.
    else return stroke.type === "paste" && /^\s*\S+\s*$/.test(stroke.text);
    return true;
  }

  react(event: AgentEvent): void {
    this.#asker.react(event);
  }

  scrollBy(lines: number): void {
    const count = (this.#form?.offers ?? services).length;
    this.#row = within(this.#row + Math.sign(lines), count);
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    const form = this.#form;
    const status = this.#complaint ? { text: this.#complaint, failed: true } : form?.status;
    const note = paragraph(status?.text ?? setup.intro, inner, theme.fg[status?.failed ? "error" : "faint"]);
    const air = { rows: airIf(maxHeight >= 20) };
    const above = stack(air, form ? this.#fields(form, inner, theme) : { rows: [] });
    const below = stack({ rows: [...airIf(maxHeight >= 10), ...note] }, air);
    const room = Math.max(1, maxHeight - 2 - above.rows.length - below.rows.length);
    const list = form
      ? this.#offers(form, inner, Math.min(room, MAX_OFFER_ROWS), theme)
      : this.#services(inner, room, theme);
    const all = stack(above, { rows: list }, below);
    const title = form ? `${setup.title} · ${form.service.label}` : setup.title;
    const body = { ...all, rows: all.rows.slice(0, Math.max(0, maxHeight - 2)) };
    const place =
      !form && list.length < services.length ? [span(`${this.#row + 1}/${services.length}`, theme.fg.faint)] : [];
    return box(body, width, theme.fg.primary, { title: [span(title, theme.bold)], bottomRight: place });
  }

  #services(width: number, room: number, theme: Theme): Row[] {
    return this.#inView(services, room, (service, chosen) => {
      const name = this.#name(padded(service.label, SERVICE_CELLS), chosen, theme);
      const summary = span(clip(service.summary, Math.max(1, width - rowWidth(name))), theme.fg.faint);
      const style = chosen ? theme.bg.userMessage : undefined;
      const row = spread([...name, summary], [], width).map((piece) => ({ ...piece, style }));
      return onClick(row, () => this.#choose(service));
    });
  }

  #offers(form: SetupForm, width: number, room: number, theme: Theme): Row[] {
    if (this.#field !== "modelId") return [];
    return this.#inView(form.offers, room, (offer, chosen) => {
      const { modelId, isTyped, contextTokens } = offer;
      const note = isTyped ? setup.asTyped : contextTokens ? setup.window(contextTokens) : "";
      const left = [gap(width < NARROW_CELLS ? 0 : LABEL_CELLS - "› ".length), ...this.#name(modelId, chosen, theme)];
      const cells = Math.min(width, LABEL_CELLS + FIELD_CELLS);
      const fits = LABEL_CELLS + modelId.length + note.length < cells;
      return onClick(spread(left, fits ? [span(note, theme.fg.faint)] : [], cells), () => this.#save(form, offer));
    });
  }

  #name(text: string, chosen: boolean, theme: Theme): Row {
    return [chosen ? span(`› ${text}`, theme.fg.primary, theme.bold) : span(`  ${text}`)];
  }

  /** As many of the items as there is room for, the highlighted one among them. */
  #inView<Item>(items: Item[], room: number, draw: (item: Item, chosen: boolean) => Row): Row[] {
    this.#top = topFor(this.#top, this.#row, room, items.length);
    return items.slice(this.#top, this.#top + room).map((item, at) => draw(item, this.#top + at === this.#row));
  }

  #fields(form: SetupForm, width: number, theme: Theme): Block {
    const { keyVariable, service, names, drafts } = form;
    const placeholders = {
      baseUrl: setup.addressExample,
      apiKey: keyVariable ? setup.fromVariable(keyVariable) : service.keyVariable ? "" : setup.optional,
      modelId: this.#field === "modelId" ? setup.filter : (service.defaultModel ?? ""),
    };
    const block: Block = { rows: [] };
    for (const [y, name] of names.entries()) {
      const { rows, caret } = field(drafts[name], theme, {
        width: Math.min(FIELD_CELLS, width - LABEL_CELLS),
        maxRows: 1,
        placeholder: placeholders[name],
        secret: name === "apiKey",
        focus: () => this.#focus(form, name),
      });
      const chosen = name === this.#field;
      const label = span(padded(setup.fields[name], LABEL_CELLS), theme.fg[chosen ? "primary" : "muted"]);
      block.rows.push([
        label,
        ...rows.flat().map((piece) => ({ ...piece, style: chosen ? theme.bg.surface : undefined })),
      ]);
      if (chosen) block.caret = { x: LABEL_CELLS + caret.x, y };
    }
    return block;
  }

  #edit(form: SetupForm, stroke: Keystroke): void {
    const { names, drafts, offers } = form;
    const key = stroke.type === "key" ? stroke.name : undefined;
    const isLast = this.#field === "modelId";
    const move = (by: number): void =>
      this.#focus(form, names.at((names.indexOf(this.#field) + by) % names.length) ?? "modelId");
    if (isLast && key === "enter") this.#save(form, offers[this.#row]);
    else if (isLast && key === "down") this.scrollBy(1);
    else if (isLast && key === "up" && this.#row > 0) this.scrollBy(-1);
    else if (key === "up" || key === "shift+tab") move(-1);
    else if (key === "down" || key === "tab" || key === "enter") move(1);
    else {
      if (stroke.type === "key") drafts[this.#field].press(stroke.name);
      else drafts[this.#field].insert(stroke.text.replace(/\s/g, ""));
      this.#row = 0;
    }
  }

  #focus(form: SetupForm, name: FieldName): void {
    [this.#field, this.#row] = [name, 0];
    if (name === "modelId") void form.list(this.#asker).then(() => this.#host.redraw());
  }

  #choose(service: Service | undefined): void {
    if (!service) return;
    const form = new SetupForm(service, process.env);
    this.#form = form;
    // A server of one's own may be anywhere. A public one only needs its key.
    this.#focus(form, !service.keyVariable ? "baseUrl" : form.keyVariable ? "modelId" : "apiKey");
  }

  #back(): void {
    if (!this.#form) this.#host.close();
    else [this.#row, this.#form] = [services.indexOf(this.#form.service), undefined];
  }

  #save(form: SetupForm, offer: Offer | undefined): void {
    const { wrong = "modelId" } = form;
    if (offer && !form.wrong) this.#host.send({ type: "add_model", draft: form.draftOf(offer) });
    else [this.#field, this.#row, this.#complaint] = [wrong, 0, setup.missing[wrong]];
  }
}
