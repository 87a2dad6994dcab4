import { randomBytes } from "node:crypto";
import { KiB } from "../../../shared/limits.ts";
import {
  ACK_EVERY_BYTES,
  mayType,
  type Person,
  type Refusal,
  type ServerMessage,
  type Size,
} from "../../../shared/protocol.ts";
import type { Identity } from "../roles.ts";
import { type Line, Outbox } from "./outbox.ts";
import type { Rota } from "./rota.ts";

// How far a viewer may lag, beyond its last snapshot, before output is skipped in favour of a new one.
const WINDOW_BYTES = 512 * KiB;

export interface Snapshot {
  size: Size;
  output: Buffer;
}

/** Who sent something, and their own number for it. */
export interface Sender {
  viewer: Viewer;
  id: number;
}

export interface ViewerHost {
  identity: Identity;
  address: string | undefined;
  rota: Rota;
  /** Undefined while the screen is hidden from this viewer. */
  snapshot(viewer: Viewer): Snapshot | undefined;
  dismiss(why: Refusal): void;
}

/** One connection to a terminal: who it is, and its sending side. It never buffers more than a window and a snapshot. */
export class Viewer {
  readonly identity: Identity;
  readonly address: string | undefined;
  readonly isOwner: boolean;
  readonly mayType: boolean;
  /** A guest's link, and the session that it covers. */
  readonly share: string | undefined;
  readonly sessionId: string | undefined;
  readonly dismiss: (why: Refusal) => void;
  person: Person;
  /** The grid that would fill this viewer's window. */
  wantedSize: Size | undefined;
  /** Unset for a guest, who has no say in the theme. */
  prefersDark: boolean | undefined;
  looking = false;
  /** The holder is sent everything at once. The others wait for their turn. */
  isHolder = false;
  readonly #host: ViewerHost;
  readonly #outbox: Outbox;
  #sentBytes = 0;
  #claimedBytes = 0;
  #snapshotEnd = 0;
  #behind = false;
  #hidden = false;

  constructor(line: Line, host: ViewerHost) {
    const { identity } = host;
    const guest = identity.role === "owner" ? undefined : identity;
    this.identity = identity;
    this.address = host.address;
    this.isOwner = !guest;
    this.mayType = mayType(identity.role);
    this.share = guest?.id;
    this.sessionId = guest?.sessionId;
    this.dismiss = host.dismiss;
    this.person = { id: randomBytes(6).toString("base64url"), name: "", role: identity.role };
    this.#host = host;
    this.#outbox = new Outbox(line, () => this.#catchUp());
  }

  /** A Buffer is a message that is already JSON. */
  send(message: ServerMessage | Buffer): void {
    this.#outbox.addMessage(Buffer.isBuffer(message) ? message : encode(message));
    this.#dispatch();
  }

  /** Replaces the viewer's screen, now or as soon as it has caught up. */
  refresh(): void {
    const snapshot = this.#host.snapshot(this);
    if (!snapshot && !this.#hidden) this.send({ type: "hidden" });
    this.#hidden = !snapshot;
    this.#behind = !this.#hidden && this.#sentBytes - this.#ackedBytes > WINDOW_BYTES;
    if (!snapshot || this.#behind) return;
    this.send({ type: "screen", size: snapshot.size, bytes: snapshot.output.length });
    this.#sendOutput(snapshot.output);
    this.#snapshotEnd = this.#sentBytes;
  }

  show(output: Buffer): void {
    this.#behind ||= this.#sentBytes - Math.max(this.#ackedBytes, this.#snapshotEnd) > WINDOW_BYTES;
    if (!this.#behind) this.#sendOutput(output);
  }

  /** Sends what waits, out of turn. */
  flush(): void {
    this.#outbox.flush();
  }

  expectEcho(): void {
    this.#outbox.awaitsEcho = true;
  }

  acknowledge(bytes: number): void {
    this.#claimedBytes = bytes;
    this.#catchUp();
  }

  /** What has not left this process cannot have been drawn, whatever the viewer says. */
  get #ackedBytes(): number {
    return Math.min(this.#claimedBytes, this.#outbox.flushedBytes);
  }

  #catchUp(): void {
    if (this.#behind && this.#sentBytes - this.#ackedBytes <= ACK_EVERY_BYTES) this.refresh();
  }

  #sendOutput(output: Buffer): void {
    this.#sentBytes += output.length;
    this.#outbox.addOutput(output);
    this.#dispatch();
  }

  #dispatch(): void {
    if (this.isHolder) this.flush();
    else this.#host.rota.add(this);
  }
}

/** Encodes the message once. */
export function sendToAll(viewers: Viewer[], message: ServerMessage): void {
  const json = encode(message);
  for (const viewer of viewers) viewer.send(json);
}

function encode(message: ServerMessage): Buffer {
  return Buffer.from(JSON.stringify(message));
}
