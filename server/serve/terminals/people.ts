import { limits } from "../../../shared/limits.ts";
import type { ServerMessage } from "../../../shared/protocol.ts";
import type { Identity } from "../roles.ts";
import { Rota } from "../viewers/rota.ts";
import { sendToAll, type Viewer } from "../viewers/viewer.ts";
import { Keyboard } from "./keyboard.ts";
import { cleanName, guestName } from "./names.ts";
import { throttle } from "./throttle.ts";

const TYPING_MS = 2000;
// The list grows with the crowd and goes to all of it, so a larger crowd hears less often: 100 viewers, once a second.
const PRESENCE_GAP_MS_PER_VIEWER = 10;
const MAX_OWNER_NAMES = 8;

type Presence = Extract<ServerMessage, { type: "presence" }>;

/** Who is at one terminal, what they are called, who holds the keyboard and who is typing. */
export class People {
  readonly keyboard: Keyboard = new Keyboard();
  readonly rota: Rota = new Rota();
  /** With the name that each chose, or was given. */
  readonly #names = new Map<Viewer, string>();
  readonly #typing = new Map<Viewer, NodeJS.Timeout>();
  readonly #onAnnounce: () => void;
  /** Remembered after the owner leaves, which is when posing as them would pay. */
  #ownerNames: string[] = [];
  #guestsSeen = 0;

  /** Tells everyone of a change, soon. */
  readonly announce: () => void = throttle(
    () => {
      sendToAll(this.all, this.presence);
      this.#onAnnounce();
    },
    () => this.#names.size * PRESENCE_GAP_MS_PER_VIEWER,
  );

  constructor(onAnnounce: () => void) {
    this.#onAnnounce = onAnnounce;
  }

  get all(): Viewer[] {
    return [...this.#names.keys()];
  }

  get presence(): Presence {
    const people = this.all.map(({ person }) => person);
    const typing = [...this.#typing.keys()].map(({ person }) => person.id);
    return { type: "presence", people, holder: this.keyboard.holder?.person.id, typing };
  }

  /** Guests do not count against the owner. */
  hasRoomFor({ role }: Identity): boolean {
    return this.all.filter((other) => role !== "owner" || other.isOwner).length < limits.viewersPerTerminal;
  }

  add(viewer: Viewer, name = ""): void {
    if (viewer.mayType) this.keyboard.add(viewer);
    this.rename(viewer, name);
  }

  remove(viewer: Viewer): void {
    this.#names.delete(viewer);
    this.keyboard.remove(viewer);
    this.#stopTyping(viewer);
  }

  rename(viewer: Viewer, wanted: string): void {
    const name = cleanName(wanted) || (viewer.isOwner ? "Owner" : `Guest ${++this.#guestsSeen}`);
    this.#names.set(viewer, name);
    if (viewer.isOwner) this.#ownerNames = [...new Set([name, ...this.#ownerNames])].slice(0, MAX_OWNER_NAMES);
    for (const other of viewer.isOwner ? this.all : [viewer]) {
      const chosen = this.#names.get(other) ?? "";
      other.person = { ...other.person, name: other.isOwner ? chosen : guestName(chosen, this.#ownerNames) };
    }
    this.announce();
  }

  noteTyping(viewer: Viewer): void {
    if (this.#typing.get(viewer)?.refresh()) return;
    this.#typing.set(viewer, setTimeout(() => this.#stopTyping(viewer), TYPING_MS).unref());
    this.announce();
  }

  #stopTyping(viewer: Viewer): void {
    clearTimeout(this.#typing.get(viewer));
    this.#typing.delete(viewer);
    this.announce();
  }
}
