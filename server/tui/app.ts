import { join } from "node:path";
import type { AgentEvent, Command } from "../agent/protocol.ts";
import { configHome, type Env } from "../base/home.ts";
import type { Secrets } from "../base/secrets.ts";
import { type InterfaceSettings, type Setting, type Settings, settingTable } from "../config/setting-table.ts";
import { actOn } from "./commands/reading.ts";
import { Registry } from "./commands/registry.ts";
import { confirmStopping } from "./commands/tasks.ts";
import { type Controlled, handleKeystroke, keystrokeOf, submit } from "./controls.ts";
import type { Dialog, DialogHost, Manner } from "./dialogs/dialog.ts";
import { DialogStack } from "./dialogs/stack.ts";
import { currentHints } from "./hints.ts";
import { Composer } from "./input/composer.ts";
import { PromptHistory } from "./input/history.ts";
import type { Look } from "./look.ts";
import { MouseRouter } from "./mouse.ts";
import { Notifier } from "./notifier.ts";
import type { Outlet } from "./outlet.ts";
import { describePlace, type Place } from "./place.ts";
import { Progress } from "./progress.ts";
import { type Occasion, Pacer } from "./screen/pacer.ts";
import { Sidebar } from "./sidebar/sidebar.ts";
import { CALM, markAt, QUICK } from "./spinners.ts";
import type { Input } from "./terminal/decoder.ts";
import type { TranscriptPane } from "./transcript/pane.ts";
import type { Mode } from "./ui.ts";
import { type Layout, layOut, lumpIn, reflow, retype } from "./views/layout.ts";
import type { Notice } from "./views/scene.ts";
import { useLocale } from "./words/locale.ts";
import { words } from "./words.ts";

export interface AppOptions {
  env: Env;
  secrets: Secrets;
  outlet: Outlet;
  look: Look;
  /** The user's own. A project's follow once the session is open. */
  settings: InterfaceSettings;
  send(command: Command): void;
  exit(): void;
}

/** The interface's state. Inputs and the core's events change it, and frames are drawn from it. */
export class App implements Controlled {
  readonly env: Env;
  readonly secrets: Secrets;
  readonly progress: Progress = new Progress();
  readonly composer: Composer;
  readonly registry: Registry;
  readonly sidebar: Sidebar;
  readonly look: Look;
  readonly exit: () => void;
  settings: InterfaceSettings;
  pane: TranscriptPane | undefined;
  notice: Notice | undefined;
  guest: string | undefined;
  readonly #send: (command: Command) => void;
  readonly #outlet: Outlet;
  /** Unset when served, where the server tells the page. */
  readonly #notifier: Notifier | undefined;
  readonly #history = new PromptHistory((text) => this.notify(text, "warning"));
  readonly #dialogs = new DialogStack(this);
  readonly #pacer = new Pacer((occasion, steps) => this.#draw(occasion, steps));
  readonly #mouse = new MouseRouter();
  /** Inputs that wait for the dialog that they are meant for. */
  readonly #inputs: Input[] = [];
  /** Those that wait for their frame. */
  readonly #deltas: AgentEvent[] = [];
  #closeSetup: (() => void) | undefined;
  #place: Place | undefined;
  #layout: Layout | undefined;
  /** The session that the layout shows. Unset: it is private. */
  #scope: string | undefined;
  /** Whether it shows a message being written, and nothing else that more text could change. */
  #showsWriting = false;

  constructor({ env, secrets, outlet, look, settings, send, exit }: AppOptions) {
    [this.env, this.secrets, this.#outlet, this.look, this.#send] = [env, secrets, outlet, look, send];
    const leave = (): void => confirmStopping(this, exit);
    this.exit = (): void => (this.dialog?.beforeExit ? this.dialog.beforeExit(leave) : leave());
    const warn = (text: string): void => this.notify(text, "warning");
    this.composer = new Composer(this.#history, secrets, warn, (draft, settled) =>
      this.registry.suggest(draft, settled),
    );
    this.registry = new Registry(this);
    this.sidebar = new Sidebar(this.registry.features);
    look.watch((next) => {
      outlet.setTheme(next);
      this.pane?.setTheme(next);
      this.redraw();
    });
    this.settings = settings;
    this.#notifier = outlet.isServed ? undefined : new Notifier(this, (bytes) => outlet.write(bytes));
    // After one poll, so that the first frame already shows what was typed ahead.
    setImmediate(() => this.#pacer.now());
  }

  get dialog(): Dialog | undefined {
    return this.#dialogs.shown;
  }

  get mode(): Mode | undefined {
    return this.registry.features.flatMap((feature) => feature.mode?.() ?? [])[0];
  }

  get isServed(): boolean {
    return this.#outlet.isServed;
  }

  get pageRows(): number {
    return Math.max(1, (this.#layout?.scrolling.height ?? 0) - 1);
  }

  /** Takes on the transcript, which loads after the first frame. Call it before the first event. */
  attach({ createTranscript }: typeof import("./transcript/transcript.ts")): void {
    this.pane = createTranscript(this.look.theme, {
      redraw: () => this.redraw(),
      send: (command) => this.send(command),
      act: (action) => actOn(this, action),
      copy: (text) => {
        this.copy(text);
        this.notify(words.notices.copied);
      },
    });
    this.pane.configure(this.settings);
  }

  apply(event: AgentEvent): void {
    if (this.registry.features.some((feature) => feature.holds?.(event))) return;
    this.progress.apply(event, Date.now());
    // Hundreds come each second, and only the conversation shows them.
    if (event.type === "delta") {
      this.#deltas.push(event);
      this.#pacer.steadily();
      return;
    }
    this.#passDeltas();
    this.#outlet.revealAll();
    this.pane?.apply(event);
    if (event.type === "returned") this.composer.takeBack(event);
    else if (event.type === "opened") {
      this.#dialogs.clear();
      this.sidebar.reset();
    } else if (event.type === "session" && event.session.model) this.#closeSetup?.();
    else if (event.type === "configured") this.#adopt(event.settings);
    if (event.type === "opened" && !event.session.model) this.openSetup();
    for (const feature of this.registry.features) feature.react?.(event);
    this.#dialogs.react(event);
    // A command may have switched the branch.
    const { session } = this.progress;
    if (session && (event.type === "opened" || event.type === "session" || event.type === "activity")) {
      this.#place = describePlace(session.cwd, this.env.HOME);
    }
    // The last words of an answer have nothing to share a frame with.
    if (event.type === "entry" && event.entry.type === "reply" && !event.entry.reply.calls.length) this.#pacer.now();
    else this.redraw();
  }

  handle(inputs: Input[]): void {
    for (const input of inputs) this.#inputs.push(input);
    this.#pacer.forInput();
  }

  send(command: Command): void {
    for (const feature of this.registry.features) feature.sent?.(command);
    if (!this.registry.features.some((feature) => feature.takes?.(command))) this.#send(command);
  }

  submit(): void {
    submit(this);
  }

  async save<Key extends keyof InterfaceSettings>(key: Key, value: InterfaceSettings[Key]): Promise<void> {
    (await import("../config/settings-file.ts")).saveSetting(this.env, key, value as Settings[Key]);
    // A choice beats the environment, also when the core next reads the settings.
    const variable = (settingTable[key] as Setting<unknown>).env;
    if (variable) delete process.env[`ICODE_${variable}`];
    this.#adopt({ ...this.settings, [key]: value });
  }

  open(make: (host: DialogHost) => Dialog | Promise<Dialog>, manner?: Manner): () => void {
    return this.#dialogs.open(make, manner);
  }

  openSetup(): void {
    this.#closeSetup?.();
    this.#closeSetup = this.open(async (host) => new (await import("./dialogs/setup.ts")).SetupDialog(host), {
      private: true,
    });
  }

  notify(text: string, tone: Notice["tone"] = "muted"): void {
    this.notice = { text, tone };
    this.redraw();
  }

  copy(text: string): void {
    this.#outlet.copy(text);
  }

  redraw(): void {
    this.#pacer.soon();
  }

  repaint(): void {
    this.#outlet.forgetScreen();
    this.redraw();
  }

  async stop(userLeft: boolean): Promise<void> {
    const closing = this.registry.features.map((feature) => feature.close?.(userLeft));
    this.#pacer.stop();
    this.#dialogs.clear();
    await Promise.all(closing);
  }

  #adopt(settings: InterfaceSettings): void {
    this.settings = settings;
    this.look.choose(settings["ui.theme"]);
    this.pane?.configure(settings);
    // A theme that is new to them makes every view lay itself out again.
    void useLocale(settings["ui.locale"], this.env).then((changed) => changed && this.look.renew());
    const keepsHistory = settings["history.prompt.enabled"];
    this.#history.saveIn(keepsHistory ? join(configHome(this.env), "prompt_history.jsonl") : undefined);
    this.redraw();
  }

  #takeInputs(): void {
    let taken = 0;
    for (const input of this.#inputs) {
      if (this.#dialogs.isLoading) break;
      taken++;
      if (input.type === "background") this.look.terminalIs(input.dark);
      else if (input.type === "focus") this.#notifier?.focus(input.gained);
      else if (input.type !== "pointer" && input.type !== "wheel") handleKeystroke(this, input);
      else if (!this.dialog?.fullScreen && this.mode?.mouse(input)) continue;
      else if (this.#layout) this.#mouse.handle(input, this.#layout, this);
    }
    this.#inputs.splice(0, taken);
  }

  #passDeltas(): void {
    for (const delta of this.#deltas.splice(0)) this.pane?.apply(delta);
  }

  #draw(occasion: Occasion, likelySteps: number): void {
    // Text that something else has followed is not kept waiting.
    const steps = this.#deltas.length > 0 ? likelySteps : 1;
    if (occasion === "keys" && this.#drawTyping()) return;
    if (occasion === "flow" || occasion === "anything") this.#passDeltas();
    if (occasion === "flow" && this.#layout?.flow) {
      reflow(this.#layout);
      this.#outlet.draw(this.#layout, this.#scope, lumpIn(this.#layout, steps));
    } else this.#drawAll(steps);
  }

  get #isWriting(): boolean {
    const { dialog, mode, notice, sidebar, composer } = this;
    return composer.isMessage && !(dialog || mode || notice || sidebar.hasKeyboard || composer.showsHistory);
  }

  /** False if the keys may have changed more than the input. */
  #drawTyping(): boolean {
    const isTyping = (input: Input): boolean =>
      input.type === "text" || (input.type === "key" && input.name === "backspace");
    if (!this.#showsWriting || !this.#inputs.every(isTyping)) return false;
    this.#takeInputs();
    if (!this.#isWriting || this.composer.suggestions.length > 0 || !this.#layout || !retype(this.#layout))
      return false;
    this.#outlet.draw(this.#layout, this.#scope);
    for (const feature of this.registry.features) feature.drawn?.();
    return true;
  }

  #drawAll(steps: number): void {
    this.#takeInputs();
    const nowMs = Date.now();
    const { progress, composer, pane, dialog, notice, mode, sidebar } = this;
    const { width, height } = this.#outlet.size;
    sidebar.fit({ width, height });
    const { features } = this.registry;
    const { question, isPrivate } = this.#dialogs;
    const [work] = features.flatMap((feature) => feature.work?.() ?? []);
    const spinning = (progress.busy && !question) || work?.state === "working";
    const spinner = progress.isStreaming ? CALM : QUICK;
    const suggestions = dialog?.hasKeyboard ? [] : composer.suggestions;
    this.#layout = layOut({
      width,
      height,
      progress,
      composer,
      pane,
      dialog,
      notice,
      nowMs,
      features,
      mode,
      sidebar,
      suggestions,
      theme: this.look.theme,
      place: this.#place,
      waiting: question !== undefined,
      spinner: spinning ? markAt(spinner, nowMs) : "?",
      hints: currentHints(this, suggestions.length > 0),
      press: (key) => handleKeystroke(this, keystrokeOf(key)),
      act: (action) => {
        this.notice = undefined;
        if (action === "submit") submit(this);
        else if (action === "focus_input") for (const holder of [this.dialog, sidebar]) holder?.blur?.();
        else this.send({ type: action });
      },
    });
    this.#showsWriting = this.#isWriting && suggestions.length === 0;
    const isHidden = isPrivate || mode || composer.showsHistory || suggestions.some((each) => each.private);
    this.#scope = isHidden ? undefined : progress.session?.id;
    this.#outlet.draw(this.#layout, this.#scope, lumpIn(this.#layout, steps));
    const status = this.#outlet.report(progress, question, nowMs, work);
    if (status) this.#notifier?.report(status);
    for (const feature of features) feature.drawn?.();
    this.#pacer.animate(spinning ? spinner.tickMs - (nowMs % spinner.tickMs) : undefined);
  }
}
