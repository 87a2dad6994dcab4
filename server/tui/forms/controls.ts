import type { Block, Piece } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Role } from "../theme.ts";
import { button, span, spread } from "../views/pieces.ts";
import { forms } from "../words/forms.ts";
import type { Control, ControlView } from "./line.ts";

export interface Choice {
  value: string;
  label: string;
  detail?: string;
}

export interface Action extends Control {
  label: string;
  /** A key that runs it. One letter does so only from the sheet's list. */
  key?: string;
}

/** Enter or Space. */
function activates(run: () => void): Control["press"] {
  return (stroke: Keystroke, locked: boolean): boolean => {
    const isMeant = stroke.type === "key" ? stroke.name === "enter" : stroke.type === "text" && stroke.text === " ";
    if (isMeant && !locked) run();
    return isMeant;
  };
}

/** Puts a row on the raised ground that marks a field. */
export function raised(row: Piece[], { focused, theme }: ControlView): Piece[] {
  return row.map((piece) => ({ ...piece, style: focused ? theme.bg.selection : theme.bg.surface }));
}

export function action(
  id: string,
  label: string,
  run: () => void,
  { role = "foreground", ...more }: Pick<Action, "about" | "locked" | "key"> & { role?: Role } = {},
): Action {
  return {
    ...{ id, label, ...more },
    cells: widthOf(label) + 2,
    press: activates(run),
    draw: ({ focused, locked, theme }): Block => {
      const colour = theme.fg[locked ? "faint" : focused && role === "foreground" ? "primary" : role];
      return { rows: [[locked && !focused ? span(` ${label} `, colour) : button(label, colour, focused, theme)]] };
    },
  };
}

/** Without a `label` it says On or Off. */
export function toggle(id: string, on: boolean, set: (on: boolean) => void, label?: string): Control {
  const text = label ?? (on ? forms.on : forms.off);
  return {
    id,
    isBare: true,
    cells: Math.max(widthOf(text), widthOf(forms.off)) + 4,
    press: activates(() => set(!on)),
    draw(view): Block {
      const { fg } = view.theme;
      const row = [
        span(on ? " ● " : " ○ ", fg[on && !view.locked ? "success" : "faint"]),
        span(text, fg[view.focused || (on && !view.locked) ? "foreground" : "muted"]),
      ];
      return { rows: [view.focused ? raised(spread(row, [], view.width), view) : row] };
    },
  };
}

/** Shows a choice. `open` offers the others. */
export function dropDown(id: string, shown: string, open: () => void): Control {
  return {
    id,
    press: activates(open),
    draw(view): Block {
      const { width, locked, theme } = view;
      const text = span(` ${clip(shown, width - 4)}`, theme.fg[locked ? "muted" : "foreground"]);
      return { rows: [raised(spread([text], [span(locked ? "" : "▾ ", theme.fg.muted)], width), view)] };
    },
  };
}
