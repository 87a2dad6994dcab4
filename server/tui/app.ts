import { join } from "node:path";
import type { AgentEvent, Command } from "../agent/protocol.ts";
import { configHome, type Env } from "../base/home.ts";
import type { Secrets } from "../base/secrets.ts";
import { loadSettings } from "../config/settings.ts";
import { type Controlled, currentHints, handleKeystroke, keystrokeOf, submit } from "./controls.ts";
import type { Dialog, DialogHost } from "./dialogs/dialog.ts";
import { Composer } from "./input/composer.ts";
import { PromptHistory } from "./input/history.ts";
import { MouseRouter } from "./mouse.ts";
import type { Outlet } from "./outlet.ts";
import { describePlace, type Place } from "./place.ts";
import { Progress } from "./progress.ts";
import { Pacer } from "./screen/pacer.ts";
import type { Input } from "./terminal/decoder.ts";
import type { Theme } from "./theme.ts";
import { createTheme, detectColours, isThemeName, type ThemeName } from "./themes.ts";
import type { TranscriptPane } from "./transcript/pane.ts";
import { type Layout, layOut } from "./views/layout.ts";
import type { Notice } from "./views/scene.ts";
import { words } from "./words.ts";

type Parts = typeof import("./parts.ts");

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const SPINNER_TICK_MS = 100;

export interface AppOptions {
  env: Env;
  secrets: Secrets;
  outlet: Outlet;
  send(command: Command): void;
  exit(): void;
}

/** The interface's state. Inputs and the core's events change it, and frames are drawn from it. */
export class App implements Controlled {
  readonly progress: Progress = new Progress();
  readonly composer: Composer;
  readonly send: (command: Command) => void;
  readonly exit: () => void;
  pane: TranscriptPane | undefined;
  dialog: Dialog | undefined;
  notice: Notice | undefined;
  readonly #env: Env;
  readonly #outlet: Outlet;
  readonly #pacer = new Pacer(() => this.#draw());
  readonly #mouse = new MouseRouter();
  readonly #followsTerminal: boolean;
  readonly #dialogHost: DialogHost = {
    send: (command) => this.send(command),
    type: (text) => this.composer.handle({ type: "text", text }),
    hasDraft: () => !this.composer.draft.isEmpty,
    redraw: () => this.#pacer.soon(),
    close: () => this.#show(undefined),
  };
  #theme: Theme;
  #parts: Parts | undefined;
  #place: Place | undefined;
  #layout: Layout | undefined;

  constructor({ env, secrets, outlet, send, exit }: AppOptions) {
    [this.#env, this.#outlet, this.send, this.exit] = [env, outlet, send, exit];
    const { settings } = loadSettings(env);
    const warn = (text: string): void => {
      this.notice = { text, tone: "warning" };
    };
    const historyPath = settings.promptHistory ? join(configHome(env), "prompt_history.jsonl") : undefined;
    this.composer = new Composer(new PromptHistory(historyPath, warn), secrets, warn);
    const wanted = settings.theme?.toLowerCase() ?? "";
    if (settings.theme && !isThemeName(wanted)) warn(words.notices.unknownTheme(settings.theme));
    this.#followsTerminal = !isThemeName(wanted);
    this.#theme = this.#useTheme(isThemeName(wanted) ? wanted : "icode");
    // After one poll, so that the first frame already shows what was typed ahead.
    setImmediate(() => this.#pacer.now());
  }

  get pageRows(): number {
    return Math.max(1, (this.#layout?.scrolling.height ?? 0) - 1);
  }

  /** Takes on the parts that loaded after the first frame. Call it before the first event. */
  attach(parts: Parts): void {
    this.#parts = parts;
    this.pane = parts.createTranscript(this.#theme, {
      redraw: () => this.#pacer.soon(),
      copy: (text) => {
        this.#outlet.copy(text);
        this.notice = { text: words.notices.copied, tone: "muted" };
      },
    });
  }

  apply(event: AgentEvent): void {
    const hadModel = this.progress.session?.model !== undefined;
    this.progress.apply(event, Date.now());
    this.pane?.apply(event);
    if (event.type === "returned") this.composer.takeBack(event.text);
    else if (event.type === "approval")
      this.#show(this.#parts && new this.#parts.ApprovalDialog(event.request, this.#dialogHost));
    else if (event.type === "approval_closed" || event.type === "opened") this.#show(undefined);
    else if (event.type === "session" && event.session.model && !hadModel) this.#show(undefined);
    if (event.type === "opened" && !event.session.model) this.openSetup();
    // A command may have switched the branch.
    const { session } = this.progress;
    if (session && (event.type === "opened" || event.type === "session" || event.type === "activity")) {
      this.#place = describePlace(session.cwd, this.#env.HOME);
    }
    this.#pacer.soon();
  }

  handle(inputs: Input[]): void {
    for (const input of inputs) {
      if (input.type === "background") {
        if (this.#followsTerminal && input.dark !== this.#theme.dark)
          this.#theme = this.#useTheme(input.dark ? "icode" : "light");
      } else if (input.type !== "pointer" && input.type !== "wheel") handleKeystroke(this, input);
      else if (this.#layout) this.#mouse.handle(input, this.#layout, this.pane, this.dialog);
    }
    this.#pacer.now();
  }

  openSetup(): void {
    this.dialog ??= this.#parts && new this.#parts.SetupDialog(this.#dialogHost);
  }

  repaint(): void {
    this.#outlet.forgetScreen();
    this.#pacer.soon();
  }

  stop(): void {
    this.#show(undefined);
    this.#pacer.stop();
  }

  #show(dialog: Dialog | undefined): void {
    this.dialog?.dispose?.();
    this.dialog = dialog;
  }

  #useTheme(name: ThemeName): Theme {
    const theme = createTheme(name, detectColours(this.#env));
    this.#outlet.setTheme(theme);
    this.pane?.setTheme(theme);
    return theme;
  }

  #draw(): void {
    const nowMs = Date.now();
    const { progress, composer, pane, dialog, notice } = this;
    const spinning = progress.busy && !dialog;
    this.#layout = layOut({
      ...this.#outlet.size,
      ...{ progress, composer, pane, dialog, notice, nowMs },
      theme: this.#theme,
      place: this.#place,
      spinner: spinning ? SPINNER.charAt(Math.floor(nowMs / SPINNER_TICK_MS) % SPINNER.length) : "?",
      hints: currentHints(this),
      press: (key) => handleKeystroke(this, keystrokeOf(key)),
      act: (action) => {
        this.notice = undefined;
        if (action === "submit") submit(this);
        else if (action === "focus_input") this.dialog?.blur?.();
        else this.send({ type: action });
      },
    });
    this.#outlet.draw(this.#layout);
    this.#outlet.report(progress, dialog !== undefined, nowMs);
    if (spinning) this.#pacer.after(SPINNER_TICK_MS - (nowMs % SPINNER_TICK_MS));
  }
}
