import { EventEmitter, once } from "node:events";
import {
  type Colours,
  type Exit,
  inParts,
  type Person,
  type ServerMessage,
  type Size,
  type TerminalInfo,
} from "../../../shared/protocol.ts";
import type { Problem } from "../../base/problem.ts";
import { Lookout, type Occasion } from "../../channel/lookout.ts";
import type { Down, Up } from "../../channel/messages.ts";
import type { AuditEvent } from "../roles.ts";
import type { CreateXterm } from "../screen/xterm.ts";
import { sendToAll, type Viewer } from "../viewers/viewer.ts";
import { Bulletin } from "./bulletin.ts";
import { Controls } from "./controls.ts";
import { Deliveries } from "./deliveries.ts";
import { People } from "./people.ts";
import type { Command } from "./program.ts";
import { Runner } from "./runner.ts";
import type { TerminalFolder, TerminalRecord } from "./store.ts";
import { originOf, Suggestions } from "./suggestions.ts";
import { veiled } from "./veil.ts";
import { View } from "./view.ts";

const STARTUP_MS = 15_000;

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
  /** What the owner's browser last said, on any terminal. */
  preference: { dark?: boolean };
}

/** A program, its screen and its viewers. It belongs to the server, and runs whether or not anyone is attached. */
export class Terminal {
  readonly folder: TerminalFolder;
  readonly people: People = new People(() => this.tellPresence());
  readonly #suggestions = new Suggestions(() => this.people.all);
  readonly deliveries: Deliveries = new Deliveries((message) => this.runner.send(message), this.#suggestions);
  readonly controls: Controls = new Controls(this);
  readonly view: View;
  readonly bulletin: Bulletin;
  readonly runner: Runner;
  readonly lookout: Lookout;
  readonly #host: TerminalHost;
  readonly #news = new EventEmitter<{ news: [] }>().setMaxListeners(0);
  #colours: Colours | undefined;
  #toldPresence = "";

  constructor(folder: TerminalFolder, host: TerminalHost) {
    this.folder = folder;
    this.#host = host;
    const isWatched = (): boolean => this.people.all.some((viewer) => viewer.mayType && viewer.looking);
    this.lookout = new Lookout(isWatched, (occasion) => host.alert(this, occasion));
    const audience = {
      viewers: (): Viewer[] => this.people.all,
      // A driver has the owner's shell, so nothing could be kept from one. A shell has no sessions to keep apart.
      isConfined: (viewer: Viewer): boolean => !viewer.mayType && !this.isShell,
    };
    this.bulletin = new Bulletin(folder, audience);
    this.view = new View({
      ...audience,
      createXterm: host.createXterm,
      prefersDark: (): boolean | undefined => (this.isShell ? undefined : (this.#holderIsDark ?? host.preference.dark)),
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
    const { status, hasExited } = this.bulletin;
    return { id: this.id, kind, name, ...status, running: !hasExited, viewers: this.people.all.length };
  }

  setColours(colours: Colours): void {
    this.#colours = this.view.colours = colours;
    sendToAll(this.people.all, { ...colours, type: "theme" });
  }

  prefer(viewer: Viewer, dark: boolean): void {
    viewer.prefersDark = this.#host.preference.dark = dark;
    this.tellPresence();
  }

  /** Resolves once a TUI that is starting has opened its session, or has failed to. */
  async ready(): Promise<void> {
    const signal = AbortSignal.timeout(STARTUP_MS);
    while (!this.isShell && !this.bulletin.sessionId && !this.bulletin.hasExited && !signal.aborted) {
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
    this.bulletin.greet(viewer);
    this.#suggestions.greet(viewer);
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

  /** Tells the TUI who is here, if that has changed. It must hear of a new typist before their keys. */
  tellPresence(): void {
    const { people, holder } = this.people.presence;
    const message: Down = {
      type: "presence",
      people,
      holder,
      typist: this.controls.typist?.person,
      dark: this.#holderIsDark,
    };
    const summary = JSON.stringify(message);
    if (summary !== this.#toldPresence && this.runner.send(message)) this.#toldPresence = summary;
  }

  get #holderIsDark(): boolean | undefined {
    return this.people.keyboard.holder?.prefersDark;
  }

  get #wantedSize(): Size {
    return this.people.keyboard.holder?.wantedSize ?? this.view.screen.size;
  }

  #started(scopeKey: string | undefined, afterCrash: boolean): void {
    this.bulletin.started();
    this.view.clear(this.#wantedSize, scopeKey);
    const typists = this.people.all.filter(({ mayType }) => mayType);
    if (afterCrash) sendToAll(typists, { type: "notice", message: "icode crashed, and was started again." });
    this.#toldPresence = "";
    this.tellPresence();
    this.#host.changed();
  }

  #ended(exit: Omit<Exit, "resumes"> | undefined): void {
    this.deliveries.reset();
    // Otherwise they wait on the desk for the next TUI.
    if (exit?.code === 0) this.#suggestions.dismissAll();
    if (exit) this.view.finish();
    this.bulletin.ended(exit);
    if (!exit) return;
    this.lookout.ended(exit.problem !== undefined);
    this.#news.emit("news");
    this.#host.changed();
  }

  #hear(message: Up): void {
    switch (message.type) {
      case "status":
        this.bulletin.report(message);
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
        this.bulletin.ask(message.approval);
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
        const { id, by, from, outcome } = message;
        this.#suggestions.settle(id, outcome);
        if (outcome === "dismissed") break;
        const author = { from: from.name, fromShare: originOf(id).share };
        this.#audit(by, { event: "suggestion_accepted", edited: outcome === "edited", ...author });
        break;
      }
      default:
        message satisfies never;
    }
  }

  /** Without text, there was too much of it. */
  #copy(text: string | undefined): void {
    const { lastToAct } = this.controls;
    if (text === undefined)
      lastToAct?.send({ type: "notice", message: "Not copied: the limit is 768 KiB. Copy less." });
    for (const { part, more } of inParts(text ?? "")) lastToAct?.send({ type: "copy", text: part, more });
  }

  #audit(person: Person | undefined, event: AuditEvent): void {
    const viewers = [...this.people.all, this.controls.typist];
    const share = viewers.find((viewer) => viewer?.person.id === person?.id)?.share;
    this.#host.audit({ terminal: this.id, who: person?.name, share, ...event });
  }
}
