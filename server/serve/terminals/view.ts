import type { Colours, Size } from "../../../shared/protocol.ts";
import { Screen, type ScreenHost } from "../screen/screen.ts";
import type { CreateXterm } from "../screen/xterm.ts";
import type { Snapshot, Viewer } from "../viewers/viewer.ts";

const FIRST_SIZE: Size = { cols: 100, rows: 30 };
const DARK: Colours = { dark: true, background: "#12161c", foreground: "#d9dfe7" };
const LIGHT: Colours = { dark: false, background: "#fbfaf7", foreground: "#252b33" };
// Ends any open frame and hands the mouse back, so that the last screen is drawn and its text can be selected.
const AFTER_EXIT = "\x1b[?2026l\x1b[?1000l\x1b[?1004l\x1b[?25l";

export interface ViewHost extends Pick<ScreenHost, "answer" | "copy"> {
  viewers(): Viewer[];
  /** Whether a viewer sees only the session that was shared. */
  isConfined(viewer: Viewer): boolean;
  /** A TUI that asks for the background wants this, and not the colours of its own theme. */
  prefersDark(): boolean | undefined;
  createXterm: CreateXterm;
}

/** A terminal's screen, and how much of it each viewer is sent. No output reaches a viewer any other way. */
export class View {
  colours: Colours = DARK;
  readonly #host: ViewHost;
  #screen: Screen;
  /** The session on the screen. Empty while that is private. */
  #scope = "";
  /** Shared by all who need one at the same point in the output. */
  #snapshots: { whole?: Snapshot; confined?: Snapshot } = {};

  constructor(host: ViewHost) {
    this.#host = host;
    this.#screen = this.#blankScreen(FIRST_SIZE, undefined);
  }

  get screen(): Screen {
    return this.#screen;
  }

  /** Undefined if this viewer may not see what is there now. */
  snapshotFor(viewer: Viewer): Snapshot | undefined {
    if (!this.#shows(viewer)) return undefined;
    const part = this.#host.isConfined(viewer) ? "confined" : "whole";
    this.#snapshots[part] ??= { size: this.#screen.size, output: Buffer.from(this.#screen.snapshot(part)) };
    return this.#snapshots[part];
  }

  /** For a new run of the program. */
  clear(size: Size, scopeKey: string | undefined): void {
    this.#screen = this.#blankScreen(size, scopeKey);
    this.#scope = "";
    this.#refresh(this.#host.viewers());
  }

  /** Leaves the last screen of a run that has ended. */
  finish(): void {
    this.#screen.write(AFTER_EXIT);
  }

  resize(size: Size): void {
    this.#screen.resize(size);
    this.#refresh(this.#host.viewers());
  }

  #shows(viewer: Viewer): boolean {
    return !this.#host.isConfined(viewer) || (this.#scope !== "" && this.#scope === viewer.sessionId);
  }

  #refresh(viewers: Viewer[]): void {
    this.#snapshots = {};
    for (const viewer of viewers) viewer.refresh();
  }

  #blankScreen(size: Size, scopeKey: string | undefined): Screen {
    const { createXterm, viewers, answer, copy, prefersDark } = this.#host;
    const host: ScreenHost = {
      answer,
      copy,
      colours: (): Colours => {
        const dark = prefersDark();
        return dark === undefined ? this.colours : dark ? DARK : LIGHT;
      },
      forward: (text: string): void => {
        this.#snapshots = {};
        const output = Buffer.from(text);
        for (const viewer of viewers()) if (this.#shows(viewer)) viewer.show(output);
      },
      scope: (scope: string): void => {
        const before = new Set(viewers().filter((viewer) => this.#shows(viewer)));
        this.#scope = scope;
        this.#refresh(viewers().filter((viewer) => this.#shows(viewer) !== before.has(viewer)));
      },
    };
    return new Screen(createXterm(size), host, scopeKey);
  }
}
