import type { AgentEvent, Command } from "../agent/protocol.ts";
import type { Env } from "../base/home.ts";
import type { Secrets } from "../base/secrets.ts";
import type { InterfaceSettings } from "../config/setting-table.ts";
import type { Dialog, DialogHost, Manner } from "./dialogs/dialog.ts";
import type { Composer, Suggestion } from "./input/composer.ts";
import type { Draft } from "./input/draft.ts";
import type { Look } from "./look.ts";
import type { Progress } from "./progress.ts";
import type { Block, Row } from "./screen/frame.ts";
import type { SidebarTab } from "./sidebar/tab.ts";
import type { Keystroke, Mouse } from "./terminal/decoder.ts";
import type { TranscriptPane } from "./transcript/pane.ts";
import type { Hint, Notice, Scene } from "./views/scene.ts";

/** What a feature can do with the interface. */
export interface Ui {
  readonly env: Env;
  readonly settings: InterfaceSettings;
  readonly secrets: Secrets;
  readonly progress: Progress;
  readonly composer: Composer;
  readonly look: Look;
  readonly pane: TranscriptPane | undefined;
  /** The name of the guest whose keys these are. Unset: the user's own. */
  readonly guest: string | undefined;
  /** Whether it is seen through `icode serve`, so that this machine's desktop is not the user's. */
  readonly isServed: boolean;
  send(command: Command): void;
  /** Sends or runs the draft, as Enter does. */
  submit(): void;
  /** Writes a setting into the user's file and acts on it, even during a turn. */
  save<Key extends keyof InterfaceSettings>(key: Key, value: InterfaceSettings[Key]): Promise<void>;
  /** Acts as if the core had sent the event. */
  apply(event: AgentEvent): void;
  /** `make` is called once the dialog's turn comes, and may load its code. The function returned closes it. */
  open(make: (host: DialogHost) => Dialog | Promise<Dialog>, manner?: Manner): () => void;
  /** A remark above the input, until the next key. */
  notify(text: string, tone?: Notice["tone"]): void;
  copy(text: string): void;
  redraw(): void;
  /** Asks first, if that would stop background commands. */
  exit(): void;
}

export interface Choice {
  value: string;
  /** Unset: the value. */
  label?: string;
  summary: string;
  /** It is the one in use. */
  current?: boolean;
  /** Set if more must follow it, as in `<new-name>`. Choosing it then only fills it in. */
  usage?: string;
  /** Guests who cannot type get a placeholder while it is listed. */
  private?: boolean;
}

/** What `/man` says of a command, besides its names, usage, summary and choices. */
export interface Manual {
  about: string;
  /** What each argument means, by the way that it is written. */
  options?: Record<string, string>;
}

export interface SlashCommand {
  /** The first is the one that is shown. All are in lower case. */
  names: [string, ...string[]];
  summary: string;
  /** Set if it takes anything after its name, as in `[title]`. */
  usage?: string;
  manual?: Manual;
  /** The values to choose from. With these, the name alone opens their list. */
  choices?(): Choice[];
  /** Unset: it is sent as a prompt, as it was typed. */
  run?(rest: string): void;
}

/** Another use of the screen than the chat. It takes the place of the conversation and the input, under any dialog. */
export interface Mode {
  readonly hints: Hint[];
  /** Exactly `height` rows, the first of them the screen's row `top`. */
  render(scene: Scene, top: number, height: number): Block;
  /** Sees each keystroke that a dialog did not want. False lets it go on to the features' keys. */
  handle(stroke: Keystroke): boolean;
  /** False lets it go on to the dialog, or to the piece under it. */
  mouse(mouse: Mouse): boolean;
}

/** Work beside the chat's, which speaks for the terminal in the chat's place. */
export interface Work {
  title: string;
  state: "working" | "needs_you" | "failed" | "idle";
  last?: "done" | "failed" | "interrupted";
  /** For the title, while it needs the user. */
  mark?: string;
}

/** One area's share of the interface. It loads before the first frame, so its dialogs must load on use. */
export interface Feature {
  /** Read at each use. As a getter, it follows the language. */
  commands?: SlashCommand[];
  /** Commands that come and go, as skills do. A built-in one of the same name wins. Their text may have several lines. */
  moreCommands?(): SlashCommand[];
  /** What the text before the caret could become. `settled`: one is about to be chosen, so a slow search must finish. */
  suggest?(draft: Draft, settled: boolean): Suggestion[];
  sidebarTabs?: SidebarTab[];
  /** By key name, for keys that neither a dialog nor the input wanted. */
  keys?: Record<string, () => void>;
  /** The same, for keys that need the chat on the screen. */
  inputKeys?: Record<string, () => void>;
  /** For the footer, which puts function keys in their place. */
  hints?(): Hint[];
  /** Sees each event but `delta`, after `progress` has. */
  react?(event: AgentEvent): void;
  /** Sees each command that goes to the core. */
  sent?(command: Command): void;
  /** Sees each event first. True keeps it from the interface. */
  holds?(event: AgentEvent): boolean;
  /** After `sent`. True keeps the command from the core. */
  takes?(command: Command): boolean;
  mode?(): Mode | undefined;
  work?(): Work | undefined;
  /** For the left of the header. */
  tabs?(scene: Scene): Row;
  /** For the right of the header. */
  badge?(scene: Scene): Row;
  /** What a click on a part of the status bar does. */
  clicks?: Partial<Record<"agent" | "model" | "tools" | "files", () => void>>;
  /** For the right of the status bar, the most useful first. */
  figures?(scene: Scene): Row[];
  /** Rows for just above the status bar. They give way on a short screen. */
  panel?(scene: Scene): Row[];
  /** The same, but these never give way. */
  presence?(scene: Scene): Row[];
  /** A frame has been drawn. */
  drawn?(): void;
  /** The interface is ending, at the user's wish or not. */
  close?(userLeft: boolean): void | Promise<void>;
}
