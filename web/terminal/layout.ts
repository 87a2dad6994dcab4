import type { Terminal } from "@xterm/xterm";
import type { Size } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";
import { gridFor, shrinkToFit, usualFontSize } from "../grid.ts";

/** On iOS the on-screen keyboard covers the page instead of shrinking it. */
function stayAboveKeyboard(viewport: VisualViewport): void {
  const follow = (): void => {
    const zoomed = viewport.scale > 1.01;
    byId("app").style.height = zoomed ? "" : `${viewport.height}px`;
    byId("app").style.top = zoomed ? "" : `${viewport.offsetTop}px`;
  };
  viewport.addEventListener("resize", follow);
  viewport.addEventListener("scroll", follow);
}

/** Tells the server what would fit here, and shows the grid that the server chose: as it is, scaled or panned. */
export class Layout {
  readonly #terminal: Terminal;
  readonly #report: (size: Size) => void;
  #reported = "";
  #holder = true;
  #running = true;

  constructor(terminal: Terminal, report: (size: Size) => void) {
    this.#terminal = terminal;
    this.#report = report;
    const measure = (): void => this.measure();
    new ResizeObserver(measure).observe(byId("stage"), { box: "border-box" });
    // Moving to a screen of another density changes the cells, though not the stage.
    addEventListener("resize", measure);
    if (visualViewport) stayAboveKeyboard(visualViewport);
  }

  set holder(holder: boolean) {
    if (holder === this.#holder) return;
    this.#holder = holder;
    this.arrange();
  }

  set running(running: boolean) {
    this.#running = running;
    this.arrange();
  }

  /** The window may have changed while the socket was opening, when nothing could be sent. */
  newSocket(): void {
    this.#reported = "";
    this.measure();
  }

  measure(): void {
    const size = gridFor(byId("frame"));
    if (JSON.stringify(size) !== this.#reported) this.#report(size);
    this.#reported = JSON.stringify(size);
    byId("stage").classList.remove("panning");
    this.arrange();
  }

  arrange(): void {
    const terminal = this.#terminal;
    const stage = byId("stage");
    // The holder's grid is about to fit, and scaling it until then would flicker.
    const follows = this.#holder && this.#running;
    const { fontSize, fits } = follows ? { fontSize: usualFontSize(stage), fits: true } : shrinkToFit(stage, terminal);
    terminal.options.fontSize = fontSize;
    const wasPanning = stage.classList.contains("panning");
    stage.classList.toggle("panning", !fits);
    // Panning starts at the prompt, or at the last words of a program that has ended.
    const cursorBottom = (stage.scrollHeight * (terminal.buffer.active.cursorY + 3)) / terminal.rows;
    if (fits || !wasPanning) stage.scrollTo(0, fits ? 0 : cursorBottom - stage.clientHeight);
  }
}
