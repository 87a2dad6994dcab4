import type { Dialog } from "../dialogs/dialog.ts";
import type { Composer, Suggestion } from "../input/composer.ts";
import type { Place } from "../place.ts";
import type { Progress } from "../progress.ts";
import type { Sidebar } from "../sidebar/sidebar.ts";
import type { Theme } from "../theme.ts";
import type { TranscriptPane } from "../transcript/pane.ts";
import type { Feature, Mode } from "../ui.ts";

/** A key that does something now. Clicking its hint presses it. */
export interface Hint {
  /** As in `ctrl+q`, or a character to type. */
  key: string;
  label: string;
}

/** A remark above the input, until the next key. */
export interface Notice {
  text: string;
  tone: "muted" | "warning";
}

/** All that a frame is drawn from. */
export interface Scene {
  width: number;
  height: number;
  theme: Theme;
  nowMs: number;
  spinner: string;
  progress: Progress;
  composer: Composer;
  suggestions: Suggestion[];
  hints: Hint[];
  features: Feature[];
  sidebar: Sidebar;
  /** The agent waits for an answer. */
  waiting: boolean;
  place?: Place;
  pane?: TranscriptPane;
  dialog?: Dialog;
  mode?: Mode;
  notice?: Notice;
  /** Acts as if the key had been pressed. */
  press(key: string): void;
  act(action: "submit" | "interrupt" | "send_now" | "focus_input"): void;
}
