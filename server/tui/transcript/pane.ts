import type { AgentEvent, Command } from "../../agent/protocol.ts";
import type { InterfaceSettings } from "../../config/setting-table.ts";
import type { Theme } from "../theme.ts";
import type { RowAction } from "./row.ts";

export interface PaneHost {
  /** Asks for a frame when the pane changed by itself, as when a renderer has finished loading. */
  redraw(): void;
  copy(text: string): void;
  /** For fetching earlier turns. Without it, the pane shows only what it is given. */
  send?(command: Command): void;
  /** A button in the conversation was clicked. */
  act?(action: RowAction): void;
}

/** Cells from the pane's top left corner. During a drag they may lie outside it. */
export interface PanePointer {
  action: "press" | "drag" | "release";
  x: number;
  y: number;
}

/** How a search stands, unless it has just found something. `first` and `last`: there is no match beyond this one. */
export type Finding = "searching" | "none" | "first" | "last" | undefined;

/** The conversation on screen: a fold over the core's events that lays out only what is visible. */
export interface TranscriptPane {
  readonly isEmpty: boolean;
  /** Whether it shows the end, and so follows new text. */
  readonly following: boolean;
  readonly finding: Finding;
  /** The first row of the last rendering that lies past the end of the one before. Unset unless it follows the end. */
  readonly freshRow: number | undefined;
  /** Until this is called, nothing folds. */
  configure(settings: InterfaceSettings): void;
  apply(event: AgentEvent): void;
  setTheme(theme: Theme): void;
  /**
   * Exactly `height` lines of at most `width` cells, holding no escape sequences but SGR and OSC 8. Each line closes
   * the styles that it opens. `spinner` is the one-cell mark for whatever is running. New text moves the rest up by at
   * least `stride` rows at a time.
   */
  render(width: number, height: number, spinner: string, stride?: number): string[];
  /** Negative is up. */
  scrollBy(lines: number): void;
  scrollToEnd(): void;
  /** A click expands or folds; a drag selects, and copies on release. */
  pointer(event: PanePointer): void;
  /** Expands all thinking and tool cards, or folds them again: the keyboard's way to what a click does. */
  toggleDetails(): void;
  /** Folds all groups of calls and finished turns, or opens them all. Returns whether they are now folded. */
  toggleFolds(): boolean;
  /** Scrolls to the prompt with this entry id, fetching earlier turns if need be. */
  reveal(id: number): void;
  /** Searches from the end back, and shows the first match. */
  find(query: string): void;
  /** Negative is earlier. */
  findNext(step: -1 | 1): void;
  /** Takes the marks away. The view stays where it is. */
  endFind(): void;
}
