import { limits } from "../../shared/limits.ts";
import { type Colours, type Exit, inParts, type ServerMessage, type Size, type Status } from "../../shared/protocol.ts";
import { printableLine } from "../base/printable.ts";
import { toProblem } from "../base/problem.ts";
import type { Up } from "../channel/messages.ts";
import { type Command, type Program, startProgram } from "./program.ts";
import { Screen } from "./screen/screen.ts";
import type { CreateXterm } from "./screen/xterm.ts";
import type { Snapshot, Viewer } from "./viewer.ts";

const FIRST_SIZE: Size = { cols: 100, rows: 30 };
const DARK: Colours = { dark: true, background: "#12161c", foreground: "#d9dfe7" };
const MAX_LABEL_LENGTH = 4096;

const FOCUS_REPORT = /^\x1b\[[IO]$/;
// SGR mouse reports whose button code has the motion bit, 32.
const MOUSE_MOTION = /^(?:\x1b\[<(?:3[2-9]|[45]\d|6[0-3]);\d+;\d+[Mm])+$/;
// Ends any open frame and hands the mouse back, so that the last screen is drawn and its text can be selected.
const AFTER_EXIT = "\x1b[?2026l\x1b[?1000l\x1b[?1004l\x1b[?25l";

/** A program, its screen and its viewers. It belongs to the server, and runs whether or not anyone is attached. */
export class Terminal {
  readonly #command: Command;
  readonly #createXterm: CreateXterm;
  /** Whoever typed last comes first, and is the holder. Arrivals join at the end. */
  #viewers: Viewer[] = [];
  #typist: Viewer | undefined;
  #screen: Screen;
  #snapshot: Snapshot | undefined;
  #program: Program | undefined;
  #starting: Promise<void> | undefined;
  #colours = DARK;
  #status: Status | undefined;
  #sessionId: string | undefined;
  #exit: Exit | undefined;

  constructor(command: Command, createXterm: CreateXterm) {
    this.#command = command;
    this.#createXterm = createXterm;
    this.#screen = this.#blankScreen(FIRST_SIZE);
  }

  get isFull(): boolean {
    return this.#viewers.length >= limits.viewersPerTerminal;
  }

  get sessionId(): string | undefined {
    return this.#sessionId;
  }

  get isAsking(): boolean {
    return this.#status?.state === "needs_you";
  }

  /** Starts the program unless it is running. After a crash it is told to resume the session that it had open. */
  async start(): Promise<void> {
    if (this.#program) return;
    this.#starting ??= this.#launch().finally(() => {
      this.#starting = undefined;
    });
    await this.#starting;
  }

  /** The same at a viewer's request: a failure is told to the viewers, who may try again. */
  startAgain(): void {
    this.start().catch((error: unknown) => {
      const { message, detail } = toProblem(error);
      this.#broadcast({ type: "notice", message: detail ? `${message} (${detail})` : message });
      if (this.#exit) this.#broadcast({ type: "exited", ...this.#exit });
    });
  }

  async stop(): Promise<void> {
    await Promise.allSettled([this.#starting]);
    await this.#program?.stop();
  }

  /** Shared by all who need one at the same point in the output. */
  snapshot(): Snapshot {
    this.#snapshot ??= { size: this.#screen.size, output: Buffer.from(this.#screen.snapshot()) };
    return this.#snapshot;
  }

  attach(viewer: Viewer): void {
    this.#viewers.push(viewer);
    viewer.send({ type: "theme", ...this.#colours });
    if (!this.#fitHolder()) viewer.refresh();
    if (this.#status) viewer.send({ type: "status", ...this.#status });
    if (this.#exit) viewer.send({ type: "exited", ...this.#exit });
    this.#announceViewers();
  }

  detach(viewer: Viewer): void {
    this.#viewers = this.#viewers.filter((other) => other !== viewer);
    if (this.#typist === viewer) this.#typist = undefined;
    this.#fitHolder();
    this.#announceViewers();
  }

  input(viewer: Viewer, data: string): void {
    if (!this.#program) return;
    const holds = viewer === this.#viewers[0];
    if (MOUSE_MOTION.test(data)) {
      // A bystander's pointer would disturb the holder's drag.
      if (!holds) return;
    } else if (!FOCUS_REPORT.test(data)) {
      this.#typist = viewer;
      if (!holds) this.hold(viewer);
    }
    viewer.expectEcho();
    this.#program.write(data);
  }

  hold(viewer: Viewer): void {
    this.#viewers = [viewer, ...this.#viewers.filter((other) => other !== viewer)];
    this.#fitHolder();
    this.#announceViewers();
  }

  resize(viewer: Viewer, size: Size): void {
    viewer.wantedSize = size;
    this.#fitHolder();
  }

  async #launch(): Promise<void> {
    const resume = this.#exit?.resumes && this.#sessionId ? ["-s", this.#sessionId] : [];
    const size = (): Size => this.#viewers[0]?.wantedSize ?? this.#screen.size;
    this.#program = await startProgram(
      { ...this.#command, args: [...this.#command.args, ...resume] },
      {
        size,
        output: (text: string): void => this.#screen.write(text),
        message: (message: Up): void => this.#hear(message),
        exited: (exit: Omit<Exit, "resumes">): void => this.#exited(exit),
      },
    );
    // Forgotten until the program names it again, so a session that cannot be opened is not tried for ever.
    this.#sessionId = undefined;
    this.#exit = undefined;
    this.#screen = this.#blankScreen(size());
    this.#broadcast({ type: "started" });
    this.#refreshAll();
  }

  #blankScreen(size: Size): Screen {
    return new Screen(this.#createXterm(size), {
      forward: (text: string): void => {
        this.#snapshot = undefined;
        const output = Buffer.from(text);
        for (const viewer of this.#viewers) viewer.show(output);
      },
      answer: (text: string): void => this.#program?.write(text),
      colours: (): Colours => this.#colours,
    });
  }

  #hear(message: Up): void {
    switch (message.type) {
      case "status":
        this.#sessionId = message.sessionId;
        this.#status = { title: label(message.title), cwd: label(message.cwd), state: message.state };
        this.#broadcast({ type: "status", ...this.#status });
        break;
      case "theme":
        this.#colours = message;
        this.#broadcast(message);
        break;
      case "copy":
        for (const { part, more } of inParts(message.text)) this.#typist?.send({ type: "copy", text: part, more });
        break;
      default:
        message satisfies never;
    }
  }

  #exited(exit: Omit<Exit, "resumes">): void {
    this.#program = undefined;
    this.#status = undefined;
    this.#exit = { ...exit, resumes: exit.code !== 0 && this.#sessionId !== undefined };
    this.#screen.write(AFTER_EXIT);
    this.#broadcast({ type: "exited", ...this.#exit });
  }

  /** Gives the grid the holder's size, and says whether that changed it. A last screen is left whole. */
  #fitHolder(): boolean {
    const wanted = this.#viewers[0]?.wantedSize;
    const { cols, rows } = this.#screen.size;
    if (!this.#program || !wanted || (wanted.cols === cols && wanted.rows === rows)) return false;
    this.#program.resize(wanted);
    this.#screen.resize(wanted);
    this.#refreshAll();
    return true;
  }

  #refreshAll(): void {
    this.#snapshot = undefined;
    for (const viewer of this.#viewers) viewer.refresh();
  }

  #announceViewers(): void {
    const count = this.#viewers.length;
    for (const [index, viewer] of this.#viewers.entries()) viewer.send({ type: "viewers", holder: index === 0, count });
  }

  #broadcast(message: ServerMessage): void {
    for (const viewer of this.#viewers) viewer.send(message);
  }
}

function label(text: string): string {
  return printableLine(text.slice(0, MAX_LABEL_LENGTH));
}
