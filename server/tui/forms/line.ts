import type { Block, Point, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Role, Theme } from "../theme.ts";
import { gap, paragraph, span } from "../views/pieces.ts";

export interface ControlView {
  width: number;
  /** The most rows that can be in view at once. */
  room: number;
  focused: boolean;
  locked: boolean;
  theme: Theme;
}

/** Something that can have the focus. It is made anew for each key and frame, and known again by its id. */
export interface Control {
  id: string;
  /** Unset: it shares what the others on its line leave. */
  cells?: number;
  /** It has no ground of its own, and so needs no space around it. */
  isBare?: boolean;
  /** Shown while it has the focus. */
  about?: string;
  /** Unset: it is locked when its sheet is. */
  locked?: boolean;
  draw(view: ControlView): Block;
  /** False leaves the keystroke to the sheet. */
  press(stroke: Keystroke, locked: boolean): boolean;
  /** Unset: as Enter. */
  click?(point: Point): void;
  scrollBy?(lines: number): void;
}

/** One line of a sheet: controls after an optional label, or else rows that are only read. */
export interface Line {
  label?: string;
  controls?: Control[];
  /** A remark after the controls. */
  aside?: string;
  draw?(width: number, theme: Theme): Row[];
  /** It starts a section, and has a blank row above it. */
  opens?: boolean;
}

export function heading(text: string): Line {
  return {
    opens: true,
    draw(width, theme): Row[] {
      const title = span(clip(text, width), theme.fg.secondary, theme.bold);
      return [[title, gap(1), span("─".repeat(Math.max(0, width - title.width - 1)), theme.fg.border)]];
    },
  };
}

export const divider: Line = { draw: (width, theme) => [[span("╌".repeat(width), theme.fg.border)]] };

export function note(text: string, role: Role = "faint"): Line {
  return { draw: (width, theme) => paragraph(text, width, theme.fg[role]) };
}
