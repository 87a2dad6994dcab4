import { EventEmitter, once } from "node:events";
import { basename } from "node:path";
import {
  type Approval,
  type Colours,
  type Exit,
  inParts,
  type Person,
  type ServerMessage,
  type Size,
  type Status,
  type TerminalInfo,
} from "../../../shared/protocol.ts";
import { printable, printableLine } from "../../base/printable.ts";
import type { Problem } from "../../base/problem.ts";
import { Lookout, type Occasion } from "../../channel/lookout.ts";
import type { Down, Up } from "../../channel/messages.ts";
import type { AuditEvent } from "../roles.ts";
import type { CreateXterm } from "../screen/xterm.ts";
import { sendToAll, type Viewer } from "../viewers/viewer.ts";
import { Controls } from "./controls.ts";
import { Deliveries } from "./deliveries.ts";
import { People } from "./people.ts";
import type { Command } from "./program.ts";
import { Runner } from "./runner.ts";
import type { TerminalFolder, TerminalRecord } from "./store.ts";
import { veiled } from "./veil.ts";
import { View } from "./view.ts";

const MAX_LABEL_LENGTH = 4096;
const STARTUP_MS = 15_000;

type Report = Extract<Up, { type: "status" }>;

export interface TerminalHost {
  command(record: TerminalRecord): Command;
  secrets(): string[];
  createXterm: CreateXterm;
  audit(event: AuditEvent): void;
  warn(problem: Problem): void;
  /** Its `info` may be different. */
  changed(): void;
  alert(terminal: Terminal, occasion: Occasion): void;
  /** Those that a TUI last reported, on any terminal. */
  latestColours(): Colours | undefined;
  themed(colours: Colours): void;
}

/** A program, its screen and its viewers. It belongs to the server, and runs whether or not anyone is attached. */
export class Terminal {
  readonly folder: TerminalFolder;
  readonly people: People = new People(() => this.tellPresence());
  readonly deliveries: Deliveries = new Deliveries((message) => this.runner.send(message));
  readonly controls: Controls = new Controls(this);
  readonly view: View;
  readonly runner: Runner;
  readonly lookout: Lookout;
  readonly #host: TerminalHost;
  readonly #news = new EventEmitter<{ news: [] }>().setMaxListeners(0);
  /** The TUI's latest. It outlasts a run, to say what the terminal was doing. */
  #report: Report | undefined;
  #reportIsFresh = false;
  #approval: Approval | undefined;
  #colours: Colours | undefined;
  #exit: Exit | undefined;
  #toldPresence = "";

  constructor(folder: TerminalFolder, host: TerminalHost) {
    this.folder = folder;
    this.#host = host;
    const isWatched = (): boolean => this.people.all.some((viewer) => viewer.mayType && viewer.looking);
    this.lookout = new Lookout(isWatched, (occasion) => host.alert(this, occasion));
    this.view = new View({
      createXterm: host.createXterm,
      viewers: (): Viewer[] => this.people.all,
      isConfined: (viewer: Viewer): boolean => this.#isConfined(viewer),
      answer: (text: string): void => this.runner.program?.write(text),
      // The TUI copies over the channel, so anything else that asks is only its output.
      copy: (text: string | undefined): void => void (this.isShell && this.#copy(text)),
    });
    const draw = (text: string): void => this.view.screen.write(text);
    this.runner = new Runner(folder, {
      command: (): Command => host.command(folder.record),
      secrets: host.secrets,
      warn: host.warn,
      size: (): Size => this.#wantedSize,
      started: (scopeKey: string | undefined, afterCrash: boolean): void => this.#started(scopeKey, afterCrash),
      output: this.isShell ? veiled(host.secrets, draw) : draw,
      message: (message: Up): void => this.#hear(message),
      ended: (exit?: Omit<Exit, "resumes">): void => this.#ended(exit),
      lastWords: (): string => this.view.screen.lastWords,
    });
  }

  get id(): string {
    return this.folder.id;
  }

  get isShell(): boolean {
    return this.folder.record.kind === "shell";
  }

  get info(): TerminalInfo {
    const { kind, name } = this.folder.record;
    return { id: this.id, kind, name, ...this.#status, running: !this.#exit, viewers: this.people.all.length };
  }

  /** Where it works now. */
  get cwd(): string {
    return this.#report?.cwd ?? this.folder.record.cwd;
  }

  get approval(): Approval | undefined {
    return this.#approval;
  }

  /** The session that the running TUI has open. */
  get sessionId(): string | undefined {
    return this.#reportIsFresh ? this.#report?.sessionId : undefined;
  }

  setColours(colours: Colours): void {
    this.#colours = this.view.colours = colours;
    sendToAll(this.people.all, { ...colours, type: "theme" });
  }

  /** Resolves once a TUI that is starting has opened its session, or has failed to. */
  async ready(): Promise<void> {
    const signal = AbortSignal.timeout(STARTUP_MS);
    while (!this.isShell && !this.#reportIsFresh && !this.#exit && !signal.aborted) {
      await once(this.#news, "news", { signal }).catch(() => {});
    }
  }

  /** `greeting` is what else the viewer is told on arrival. Presence comes last, to mark the end of that. */
  attach(viewer: Viewer, name: string | undefined, greeting: () => ServerMessage[]): void {
    this.people.add(viewer, name);
    const { identity, person } = viewer;
    const expiresMs = identity.role === "owner" ? undefined : identity.expiresMs;
    viewer.send({ type: "welcome", terminal: this.id, kind: this.folder.record.kind, you: person, expiresMs });
    // A TUI that has yet to report will most likely look like the last one.
    viewer.send({ type: "theme", ...(this.#colours ?? this.#host.latestColours() ?? this.view.colours) });
    if (!this.fitHolder()) viewer.refresh();
    if (this.isShell || this.#report) this.#tellStatus([viewer]);
    if (this.#approval && viewer.mayType) viewer.send({ type: "approval", approval: this.#approval });
    this.#tellExit([viewer]);
    for (const message of [...greeting(), this.people.presence]) viewer.send(message);
    viewer.flush();
    this.#audit(person, { event: "joined", role: person.role, address: viewer.address });
    this.#host.changed();
  }

  detach(viewer: Viewer): void {
    this.#audit(viewer.person, { event: "left", role: viewer.person.role, address: viewer.address });
    this.people.remove(viewer);
    this.fitHolder();
    this.lookout.review();
    this.#host.changed();
  }

  /** Gives the grid the holder's size, and says whether that changed it. A last screen is left whole. */
  fitHolder(): boolean {
    const { holder } = this.people.keyboard;
    for (const viewer of this.people.all) viewer.isHolder = viewer === holder;
    const [wanted, { cols, rows }] = [this.#wantedSize, this.view.screen.size];
    if (!this.runner.program || (wanted.cols === cols && wanted.rows === rows)) return false;
    this.runner.program.resize(wanted);
    this.view.resize(wanted);
    return true;
  }

  /** Tells the TUI who is here, if that has changed. It must hear of a new holder before their keys. */
  tellPresence(): void {
    const { people, holder } = this.people.presence;
    const message: Down = { type: "presence", people, holder };
    const summary = JSON.stringify(message);
    if (summary !== this.#toldPresence && this.runner.send(message)) this.#toldPresence = summary;
  }

  get #wantedSize(): Size {
    return this.people.keyboard.holder?.wantedSize ?? this.view.screen.size;
  }

  get #typists(): Viewer[] {
    return this.people.all.filter(({ mayType }) => mayType);
  }

  get #status(): Status {
    const title = this.isShell ? basename(this.folder.record.env.SHELL || "sh") : (this.#report?.title ?? "");
    const state = this.#exit?.problem ? "failed" : this.#exit ? "idle" : (this.#report?.state ?? "idle");
    return { title: label(title), cwd: label(this.cwd), state };
  }

  /** A driver has the owner's shell, so nothing could be kept from one. A shell has no sessions to keep apart. */
  #isConfined(viewer: Viewer): boolean {
    return !viewer.mayType && !this.isShell;
  }

  #tellStatus(viewers: Viewer[]): void {
    const covers = ({ sessionId }: Viewer): boolean => sessionId !== undefined && sessionId === this.#report?.sessionId;
    const allowed = viewers.filter((viewer) => !this.#isConfined(viewer) || covers(viewer));
    sendToAll(allowed, { type: "status", ...this.#status });
  }

  #tellExit(viewers: Viewer[]): void {
    const exit = this.#exit;
    if (!exit) return;
    const bare = { ...exit, problem: exit.problem && "The program could not be kept running. Its owner is told why." };
    for (const viewer of viewers) viewer.send({ type: "exited", ...(viewer.mayType ? exit : bare) });
  }

  #started(scopeKey: string | undefined, afterCrash: boolean): void {
    this.#exit = undefined;
    sendToAll(this.people.all, { type: "started" });
    this.view.clear(this.#wantedSize, scopeKey);
    if (afterCrash) sendToAll(this.#typists, { type: "notice", message: "icode crashed, and was started again." });
    this.#toldPresence = "";
    this.tellPresence();
    this.#host.changed();
  }

  #ended(exit: Omit<Exit, "resumes"> | undefined): void {
    this.#reportIsFresh = false;
    this.#setApproval(undefined);
    this.deliveries.reset(exit?.code === 0);
    if (!exit) return;
    this.#exit = { ...exit, resumes: exit.code !== 0 && Boolean(this.#report?.resumable) };
    this.view.finish();
    this.#tellExit(this.people.all);
    this.lookout.ended(exit.problem !== undefined);
    this.#news.emit("news");
    this.#host.changed();
  }

  #hear(message: Up): void {
    switch (message.type) {
      case "status":
        this.#report = message;
        this.#reportIsFresh = true;
        this.#tellStatus(this.people.all);
        this.lookout.report(message);
        this.#news.emit("news");
        this.#host.changed();
        break;
      case "theme":
        this.setColours(message);
        this.#host.themed(message);
        break;
      case "copy":
        this.#copy(message.text);
        break;
      case "approval":
        this.#setApproval(message.approval);
        break;
      case "answered": {
        const { by, approved, approval } = message;
        if (by && by.role !== "owner")
          this.#audit(by, { event: "approval_answered", approved, subject: approval.subject });
        break;
      }
      case "receipt":
        this.deliveries.receipt(message);
        break;
      case "suggestion": {
        const { by, from, outcome } = message;
        this.deliveries.outcome(message);
        if (outcome === "dismissed") break;
        this.#audit(by, { event: "suggestion_accepted", edited: outcome === "edited", from: from.name });
        break;
      }
      default:
        message satisfies never;
    }
  }

  #setApproval(approval: Approval | undefined): void {
    if (!approval && !this.#approval) return;
    this.#approval = approval && {
      id: approval.id,
      question: label(approval.question),
      subject: shorten(printable(approval.subject)),
    };
    sendToAll(this.#typists, { type: "approval", approval: this.#approval });
  }

  /** Without text, there was too much of it. */
  #copy(text: string | undefined): void {
    const { lastToAct } = this.controls;
    if (text === undefined)
      lastToAct?.send({ type: "notice", message: "Not copied: the limit is 768 KiB. Copy less." });
    for (const { part, more } of inParts(text ?? "")) lastToAct?.send({ type: "copy", text: part, more });
  }

  #audit(person: Person | undefined, event: AuditEvent): void {
    const share = person && this.people.find(person)?.share;
    this.#host.audit({ terminal: this.id, who: person?.name, share, ...event });
  }
}

function shorten(text: string): string {
  return text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH)}…` : text;
}

function label(text: string): string {
  return printableLine(shorten(text));
}
