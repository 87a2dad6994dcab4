import type { Controlled } from "./controls.ts";
import type { Dialog } from "./dialogs/dialog.ts";
import { clickAt, DOUBLE_CLICK_MS, pieceAt } from "./screen/frame.ts";
import type { Mouse } from "./terminal/decoder.ts";
import type { Layout } from "./views/layout.ts";

/** Sends the mouse to what is under it. A drag stays with the conversation if it began there. */
export class MouseRouter {
  #dragging = false;
  #lastClick: { atMs: number; dialog: Dialog | undefined; x: number; y: number } | undefined;

  handle(mouse: Mouse, layout: Layout, { pane, dialog, sidebar }: Controlled): void {
    const inPane = { x: mouse.x - layout.paneOrigin.x, y: mouse.y - layout.paneOrigin.y };
    const { side } = layout;
    const overSidebar = side && mouse.x >= side.x && mouse.y >= side.y && mouse.y < side.y + side.height;
    const overPane = !overSidebar && inPane.y >= 0 && inPane.y < layout.scrolling.height;
    if (mouse.type === "wheel") {
      const own = pieceAt(layout, mouse).piece?.wheel;
      if (own) own(mouse.lines);
      else if (overSidebar) sidebar.scrollAt(mouse.y - side.y, mouse.lines);
      else if (dialog?.scrollBy && !overPane) dialog.scrollBy(mouse.lines);
      else pane?.scrollBy(mouse.lines);
      return;
    }
    if (mouse.action === "press") this.#dragging = overPane;
    if (this.#dragging) pane?.pointer({ action: mouse.action, ...inPane });
    else if (mouse.action === "press") this.#click(mouse, layout, dialog);
    if (mouse.action === "release") this.#dragging = false;
  }

  #click({ x, y }: Mouse, layout: Layout, dialog: Dialog | undefined): void {
    const last = this.#lastClick;
    const atMs = Date.now();
    this.#lastClick = { atMs, dialog, x, y };
    // The second half of a double click must not answer a question that the first half brought up.
    const repeated = last?.x === x && last.y === y && atMs - last.atMs < DOUBLE_CLICK_MS;
    if (!(repeated && dialog && dialog !== last.dialog)) clickAt(layout, { x, y });
  }
}
