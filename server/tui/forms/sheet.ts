import type { AgentEvent } from "../../agent/protocol.ts";
import { toProblem } from "../../base/problem.ts";
import { Asker } from "../asker.ts";
import type { Dialog, DialogHost } from "../dialogs/dialog.ts";
import { Picker, type PickerSpec } from "../dialogs/picker.ts";
import type { Block, Point } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Role, Theme } from "../theme.ts";
import type { Ui } from "../ui.ts";
import type { Hint } from "../views/scene.ts";
import { forms } from "../words/forms.ts";
import { inFull } from "../words/problems.ts";
import { type Action, action, type Choice, dropDown } from "./controls.ts";
import { focusGrid, nextFocus, resolveFocus } from "./focus.ts";
import type { Control } from "./line.ts";
import { Pane } from "./pane.ts";
import { drawSheet, type Remark, type SheetContext, type SheetView, WIDE_CELLS } from "./sheet-view.ts";
import { TextFields } from "./text-fields.ts";

const ENTER: Keystroke = { type: "key", name: "enter" };

/** A dialog that fills the screen, with a list, tabs, lines of controls and a row of buttons. `view` says which. */
export abstract class Sheet implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly ui: Ui;
  readonly texts: TextFields;
  /** The core's answers reach a dialog only once it shows. */
  readonly asker: Asker;
  protected readonly pane: Pane;
  protected readonly close: () => void;
  readonly #host: DialogHost;
  #focus = "";
  #remark: Remark | undefined;
  #popup: SheetContext["popup"];
  /** As of the latest frame. Keys may come before the first. */
  #isWide = process.stdout.columns >= WIDE_CELLS;
  #isClosed = false;
  #framed: SheetView | undefined;
  /** Keys that wait for a save to end. */
  #held: Keystroke[] | undefined;

  constructor(host: DialogHost, keepsToEnd = false) {
    [this.#host, this.ui, this.close] = [host, host.ui, host.close];
    this.texts = new TextFields(host.ui.secrets);
    this.asker = new Asker(host.ui);
    this.pane = new Pane(keepsToEnd);
  }

  protected abstract view(): SheetView;

  /** Calls `go` once nothing that was typed would be lost. */
  protected leave(go: () => void): void {
    go();
  }

  /** The focus is about to move. False keeps it where it is. */
  protected settle(): boolean {
    return true;
  }

  /** Says what went wrong in `attempt`. */
  protected complain(error: unknown): void {
    this.say(inFull(toProblem(error)), "error");
  }

  protected get closeAction(): Action {
    return action("close", forms.close, () => this.leave(this.close), { locked: false });
  }

  get hints(): Hint[] {
    if (this.#popup) return this.#popup.dialog.hints;
    const view = this.#frameView();
    const keyed = this.#keyedActions(view).map(({ key = "", label }) => ({ key, label }));
    const scrolls = this.pane.overflows ? [{ key: "down", label: forms.scroll }] : [];
    const moves = hasFields(view)
      ? [{ key: "tab", label: forms.next }, ...(view.tabs ? [{ key: "pageDown", label: forms.nextTab }] : [])]
      : [...(view.tabs ? [{ key: "tab", label: forms.nextTab }] : []), ...scrolls];
    return [{ key: "escape", label: forms.close }, ...keyed, ...moves];
  }

  /** Puts the focus on the control with this id, or on the first within it. Blank: on the first field. */
  focusOn(id: string): void {
    this.#focus = id;
    this.pane.follow();
  }

  /** Until the next key. */
  say(text: string, role: Role = "muted"): void {
    this.#remark = { text: this.ui.secrets.mask(text).trim(), role };
    this.ui.redraw();
  }

  /** Opens a list within the sheet. With `drops` it hangs from the field that has the focus. */
  offer(spec: PickerSpec, drops = false): void {
    const dismiss = (): void => {
      this.#popup = undefined;
    };
    this.#popup = { dialog: new Picker(spec, { ...this.#host, close: dismiss }, undefined), drops, dismiss };
    this.ui.redraw();
  }

  /** A field that drops down its choices. */
  chooser(id: string, title: string, choices: Choice[], value: string, set: (value: string) => void): Control {
    const items = choices.map((choice) => ({
      ...{ label: choice.label, detail: choice.detail, current: choice.value === value },
      run: (): void => void (choice.value !== value && set(choice.value)),
    }));
    const shown = items.find(({ current }) => current)?.label ?? value;
    return dropDown(id, shown, () => this.offer({ title, items }, true));
  }

  /** Runs a short task, such as a save, and complains if it fails. Keys wait for it. */
  async attempt(task: () => void | Promise<void>): Promise<void> {
    const isOutermost = !this.#held;
    this.#held ??= [];
    try {
      await task();
    } catch (error) {
      this.complain(error);
    }
    this.ui.redraw();
    if (!isOutermost) return;
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const stroke of held) {
      if (!this.#isClosed) this.handle(stroke);
      else if (stroke.type === "text") this.#host.type(stroke.text);
    }
  }

  react(event: AgentEvent): void {
    this.asker.react(event);
  }

  dispose(): void {
    this.#isClosed = true;
  }

  beforeExit(exit: () => void): void {
    this.leave(exit);
  }

  scrollBy(lines: number): void {
    const tall = this.view()
      .lines.flatMap(({ controls = [] }) => controls)
      .find(({ scrollBy }) => scrollBy);
    if (this.#popup) this.#popup.dialog.handle({ type: "key", name: lines < 0 ? "up" : "down" });
    else (tall && !this.pane.overflows ? tall : this.pane).scrollBy?.(lines);
  }

  handle(stroke: Keystroke): boolean {
    if (this.#held) return this.#held.push(stroke) > 0;
    if (this.#popup) return this.#popup.dialog.handle(stroke);
    const key = stroke.type === "key" ? stroke.name : "";
    const view = this.view();
    this.#remark = undefined;
    if (/^f\d+$/.test(key)) {
      // Another screen takes this one's place, at once if nothing stands in the way.
      let hasLeft = false;
      this.leave(() => {
        hasLeft = true;
        this.close();
      });
      return !hasLeft;
    }
    const typed = stroke.type === "text" ? stroke.text.toLowerCase() : key;
    const keyed = this.#keyedActions(view).find((each) => each.key === typed);
    const control = this.#focused(view);
    const locked = control?.locked ?? view.locked !== undefined;
    if (key === "escape" || key === "ctrl+c") this.leave(this.close);
    else if (keyed) keyed.press(ENTER, false);
    else if (control?.press(stroke, locked)) this.pane.follow();
    else this.#move(key, view);
    return true;
  }

  render(width: number, height: number, theme: Theme): Block {
    const view = this.#frameView();
    this.#framed = undefined;
    this.#isWide = width >= WIDE_CELLS;
    const about: Remark = view.locked
      ? { text: view.locked, role: "warning" }
      : { text: this.#focused(view)?.about ?? "", role: "faint" };
    const context: SheetContext = {
      ...{ theme, pane: this.pane, popup: this.#popup, focus: resolveFocus(view, this.#focus) },
      remark: this.#remark ?? (hasFields(view) || view.locked ? about : undefined),
      click: (control, point) => this.#click(control, point, view),
      choose: (menu, index) => this.#choose(menu, index, view),
    };
    const overflowed = this.pane.overflows;
    const block = drawSheet(view, context, width, height);
    // The hints were laid out before this was known.
    if (this.pane.overflows !== overflowed) setImmediate(() => this.ui.redraw());
    return block;
  }

  /** A frame asks for the hints and then renders, and a long form is costly to build twice. */
  #frameView(): SheetView {
    this.#framed ??= this.view();
    return this.#framed;
  }

  #focused(view: SheetView): Control | undefined {
    const id = resolveFocus(view, this.#focus);
    return [...view.lines.flatMap(({ controls = [] }) => controls), ...view.actions.flat()].find(
      (control) => control.id === id,
    );
  }

  #keyedActions(view: SheetView): Action[] {
    const lettersWork = !hasFields(view) || resolveFocus(view, this.#focus) === "list";
    return view.actions
      .flat()
      .filter(({ key, locked = view.locked }) => key && !locked && (lettersWork || key.startsWith("ctrl+")));
  }

  #move(key: string, view: SheetView): void {
    const focus = resolveFocus(view, this.#focus);
    const by = /^(up|left|pageUp|shift\+tab)$/.test(key) ? -1 : 1;
    const [sideways, upright, paging] = [/^(left|right)$/, /^(up|down)$/, /^page(Up|Down)$/].map((is) => is.test(key));
    const { list, tabs } = view;
    const isOnlyRead = !list && !hasFields(view);
    if (list && focus === "list" && (this.#isWide ? upright : sideways)) {
      if (list.items[list.index + by]) this.#choose("list", list.index + by, view);
    } else if (isOnlyRead && (upright || paging)) this.pane.scrollBy(by * (paging ? this.pane.height : 1));
    else if (tabs && (paging || (sideways && focus === "tabs") || (isOnlyRead && (sideways || key.endsWith("tab"))))) {
      this.#choose("tabs", (tabs.index + by + tabs.items.length) % tabs.items.length, view);
      if (paging && this.#focus === "tabs" && focus !== "tabs") this.focusOn("");
    } else {
      const next = nextFocus(focusGrid(view), focus, key, this.pane.height >> 1);
      if (next !== undefined && this.settle()) this.focusOn(next);
    }
  }

  #choose(menu: "list" | "tabs", index: number, view: SheetView): void {
    this.#popup = undefined;
    if (!this.settle()) return;
    this.#remark = undefined;
    this.focusOn(menu);
    if (index === view[menu]?.index) return;
    if (menu === "tabs") this.pane.rewind();
    view[menu]?.select(index);
  }

  /** Without a `point` it is the label that was clicked, which only takes the focus. */
  #click(control: Control, point: Point | undefined, view: SheetView): void {
    const isBlocked = this.#popup ?? this.#held;
    this.#popup?.dismiss();
    if (isBlocked) return;
    if (control.id !== resolveFocus(view, this.#focus) && control.id !== "close" && !this.settle()) return;
    [this.#remark, this.#focus] = [undefined, control.id];
    if (point && control.click) control.click(point);
    else if (point) control.press(ENTER, control.locked ?? view.locked !== undefined);
  }
}

function hasFields({ lines }: SheetView): boolean {
  return lines.some(({ controls }) => controls);
}
