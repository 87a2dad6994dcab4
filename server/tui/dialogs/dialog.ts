import type { Command } from "../../agent/protocol.ts";
import type { Block } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import type { Hint } from "../views/scene.ts";

export interface DialogHost {
  send(command: Command): void;
  /** Hands text to the input, for which it was meant after all. */
  type(text: string): void;
  hasDraft(): boolean;
  redraw(): void;
  close(): void;
}

/** A question that opens above the input, which stays in view. */
export interface Dialog {
  /** False while keys go to the input. */
  readonly hasKeyboard: boolean;
  readonly hints: Hint[];
  /** At most `maxHeight` rows. */
  render(width: number, maxHeight: number, theme: Theme): Block;
  /** Sees each keystroke first. False lets it go on to the input. */
  handle(stroke: Keystroke): boolean;
  scrollBy?(lines: number): void;
  /** The user clicked the input. */
  blur?(): void;
  /** It is being taken off the screen. */
  dispose?(): void;
}
