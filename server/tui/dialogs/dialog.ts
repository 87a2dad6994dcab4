import type { AgentEvent, Command } from "../../agent/protocol.ts";
import type { Block } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import type { Ui } from "../ui.ts";
import type { Hint } from "../views/scene.ts";

export interface Manner {
  /** Unset: the user asked for it. A `question` holds the agent up, and an `offer` does not; both wait their turn. */
  as?: "question" | "offer";
  /** Guests who cannot type get a placeholder while it shows. */
  private?: boolean;
  /** It stays when another session opens. */
  lasting?: boolean;
  /** For the title, while a question waits. Unset: `?`. */
  mark?: string;
  /** The question is whether to allow a call. */
  approval?: boolean;
}

export interface DialogHost {
  readonly ui: Ui;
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
  /** It takes the place of the conversation and the input too, and must fill `maxHeight` rows. */
  readonly fullScreen?: boolean;
  /** At most `maxHeight` rows. */
  render(width: number, maxHeight: number, theme: Theme): Block;
  /** Sees each keystroke first. False lets it go on to the input. */
  handle(stroke: Keystroke): boolean;
  /** Sees each of the core's events while it shows. */
  react?(event: AgentEvent): void;
  scrollBy?(lines: number): void;
  /** The user clicked the input. */
  blur?(): void;
  /** icode is about to exit. It calls `leave`, unless the user would rather keep what they typed. */
  beforeExit?(leave: () => void): void;
  /** It is being taken off the screen. */
  dispose?(): void;
}
