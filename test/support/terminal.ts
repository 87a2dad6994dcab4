import { type IPty, spawn } from "node-pty";
import type { ScriptedModel } from "../model/index.ts";
import { icode, type RunOptions, type Sandbox, type SandboxOptions, sandbox } from "./sandbox.ts";
import { type Position, Screen, type ScreenOptions } from "./screen.ts";
import { stopProcess } from "./waiting.ts";

export const keys = {
  enter: "\r",
  escape: "\x1b",
  tab: "\t",
  shiftTab: "\x1b[Z",
  shiftEnter: "\x1b[13;2u",
  backspace: "\x7f",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  home: "\x1b[H",
  end: "\x1b[F",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
  ctrl: (letter: string): string => String.fromCharCode(letter.charCodeAt(0) & 0x1f),
};

export interface LaunchOptions extends SandboxOptions, ScreenOptions, Omit<RunOptions, "stdin"> {
  args?: string[];
  /** Starts in this sandbox, which then outlives the app, in place of a new one. */
  box?: Sandbox;
}

export interface Exit {
  code: number;
  /** 0 if there was none. */
  signal: number;
}

/** A program in a real pty, seen through a headless xterm. */
export class App implements AsyncDisposable {
  readonly box: Sandbox;
  readonly model: ScriptedModel;
  readonly screen: Screen;
  readonly pty: IPty;
  /** Resolves once the program has gone and its last output is on the screen. */
  readonly exited: Promise<Exit>;
  /** Everything that the program has written, escape sequences included. */
  output = "";
  readonly #ownsBox: boolean;
  #running = true;

  constructor(box: Sandbox, options: LaunchOptions) {
    this.box = box;
    this.model = box.model;
    this.#ownsBox = box !== options.box;
    this.screen = new Screen(options, (answer) => this.type(answer));
    const [program, ...first] = options.command ?? icode;
    const env = { TERM: "xterm-256color", COLORTERM: "truecolor", ...box.env, ...options.env };
    this.pty = spawn(program, [...first, ...(options.args ?? [])], {
      cols: this.screen.xterm.cols,
      rows: this.screen.xterm.rows,
      cwd: box.path(options.cwd ?? "."),
      // node-pty would pass an unset variable on as the text "undefined".
      env: Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)),
    });
    this.pty.onData((data) => {
      this.output += data;
      this.screen.write(data);
    });
    this.exited = new Promise((resolve) => {
      this.pty.onExit(async ({ exitCode, signal = 0 }) => {
        this.#running = false;
        await this.screen.flush();
        resolve({ code: exitCode, signal });
      });
    });
    this.screen.exited = this.exited;
    box.defer(() => this.#stop());
  }

  type(text: string): void {
    if (this.#running) this.pty.write(text);
  }

  paste(text: string): void {
    this.type(`\x1b[200~${text}\x1b[201~`);
  }

  /** Presses the left button at `from` and lets go at `to`. With no `to`, it is a click. */
  drag(from: Position, to?: Position): void {
    this.type(mouse(0, from) + (to ? mouse(32, to) : "") + mouse(0, to ?? from, "m"));
  }

  wheel(direction: "up" | "down", at: Position, notches = 1): void {
    this.type(mouse(direction === "up" ? 64 : 65, at).repeat(notches));
  }

  resize(cols: number, rows: number): void {
    this.screen.xterm.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  kill(signal: NodeJS.Signals): void {
    if (this.#running) this.pty.kill(signal);
  }

  readFile(path: string): Promise<string> {
    return this.box.readFile(path);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#ownsBox ? this.box[Symbol.asyncDispose]() : this.#stop();
  }

  #stop(): Promise<void> {
    return stopProcess((signal) => this.kill(signal), this.exited);
  }
}

function mouse(button: number, { x, y }: Position, final = "M"): string {
  return `\x1b[<${button};${x + 1};${y + 1}${final}`;
}

/**
 * Starts the built program and resolves once it has drawn something, so that a test can type at once. Any earlier, the
 * kernel would echo the keys and turn Enter into a line feed. A program that exits first resolves it too.
 */
export async function launch(options: LaunchOptions = {}): Promise<App> {
  const app = new App(options.box ?? (await sandbox(options)), options);
  try {
    await Promise.race([app.exited, app.screen.waitFor(/\S/)]);
    return app;
  } catch (error) {
    await app[Symbol.asyncDispose]();
    throw error;
  }
}
