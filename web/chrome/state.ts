import type { Approval, Person, ServerMessage, Status, TerminalInfo } from "../../shared/protocol.ts";
import { addressOf } from "../address.ts";
import type { Connection, ConnectionEvent } from "../first/connection.ts";
import { call, reportFailure } from "./api.ts";

export type Message<Type> = Extract<ServerMessage, { type: Type }>;

/** What the controls show: a fold over the connection's events. */
export class State {
  welcome: Message<"welcome"> | undefined;
  status: Status | undefined;
  presence: Message<"presence"> | undefined;
  approval: Approval | undefined;
  terminals: TerminalInfo[] = [];
  /** Alerts that nobody here has followed yet, by terminal. */
  readonly alerts = new Map<string, Message<"alert">>();
  offline = false;
  exited = false;
  /** A guest's link does not cover what the terminal shows. */
  hidden = false;
  /** The owner is signed in, but the address names no terminal that exists. */
  gone = false;
  readonly #watchers: (() => void)[] = [];
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
    connection.listen((event) => {
      if (this.#fold(event)) this.changed();
    });
  }

  get isOwner(): boolean {
    return this.gone || this.welcome?.you.role === "owner";
  }

  get current(): TerminalInfo | undefined {
    // By the address, which changes as soon as another terminal is chosen.
    const { terminal } = addressOf();
    return this.terminals.find(({ id }) => id === terminal);
  }

  get you(): Person | undefined {
    return this.presence?.people.find(({ id }) => id === this.welcome?.you.id) ?? this.welcome?.you;
  }

  get holder(): Person | undefined {
    return this.presence?.people.find(({ id }) => id === this.presence?.holder);
  }

  /** If the owner has picked up this device after another, it should now set the size. */
  pickUp(): void {
    if (this.isOwner && this.holder?.role === "owner" && this.holder !== this.you)
      this.#connection.send({ type: "hold" });
  }

  /** Calls `watcher` now, and after every change. */
  watch(watcher: () => void): void {
    this.#watchers.push(watcher);
    watcher();
  }

  changed(): void {
    for (const watcher of this.#watchers) watcher();
  }

  /** With no socket, nobody announces the list. */
  async fetchTerminals(): Promise<void> {
    this.terminals = (await call("GET api/status")).terminals;
    this.changed();
  }

  /** Says whether anything changed. */
  #fold(event: ConnectionEvent): boolean {
    switch (event.type) {
      case "welcome":
        this.welcome = event;
        this.status = undefined;
        this.offline = this.exited = this.gone = false;
        return true;
      case "status":
        this.status = event;
        return true;
      case "presence":
        this.presence = event;
        return true;
      case "approval":
        this.approval = event.approval;
        return true;
      case "terminals":
        this.terminals = event.terminals;
        return true;
      case "exited":
      case "started":
        this.exited = event.type === "exited";
        return true;
      case "hidden":
      case "screen":
        this.hidden = event.type === "hidden";
        if (this.hidden) this.status = undefined;
        return true;
      case "connecting":
      case "offline":
        this.offline ||= event.type === "offline";
        this.approval = this.presence = undefined;
        return true;
      case "rejected":
        this.welcome = this.status = this.presence = this.approval = undefined;
        this.offline = this.exited = this.hidden = false;
        this.gone = event.refusal.reason === "no_terminal" && !addressOf().share;
        if (this.gone) this.fetchTerminals().catch(reportFailure);
        else this.terminals = [];
        return true;
      default:
        return false;
    }
  }
}
