import { KiB, limits, MiB } from "../../../shared/limits.ts";
import type { Role, ViewerMessage } from "../../../shared/protocol.ts";
import type { ServerText } from "../../../shared/server-phrases.ts";
import { IcodeError, toProblem } from "../../base/problem.ts";
import { refusal } from "../refusals.ts";
import { isPassive } from "../terminals/controls.ts";
import type { Terminal } from "../terminals/terminal.ts";
import { usableSize } from "../viewer-messages.ts";
import { Parts } from "./parts.ts";
import { Upload } from "./upload.ts";
import type { Sender, Viewer } from "./viewer.ts";

const MAX_INPUT_BYTES = limits.promptBytes + "\x1b[200~\x1b[201~".length;
const MAX_SUGGESTION_BYTES = 16 * KiB;
const TOO_LARGE =
  `is over the limit of ${limits.promptBytes / MiB} MiB, so none of it was sent. Save it as a file and name the file.` as const;
// Input that took longer than this to arrive may have been typed before the question now on the screen.
const LATE_MS = 3000;

type Request = Exclude<ViewerMessage, { type: "hello" }>;
type Message<Type> = Extract<ViewerMessage, { type: Type }>;

const RANK: Record<Role, number> = { view: 0, suggest: 1, drive: 2, owner: 3 };
/** The least role that may send each message. */
const NEEDS: Record<Request["type"], Role> = {
  ack: "view",
  ping: "view",
  name: "view",
  attention: "view",
  shade: "view",
  typing: "suggest",
  compose: "suggest",
  input: "drive",
  hold: "drive",
  resize: "drive",
  upload: "drive",
  answer: "drive",
  start: "drive",
};

/** Something that arrives in parts under one id. Each step throws the problem, if there is one. */
interface Transfer {
  add(part: string): void;
  finish(sender: Sender): ServerText | undefined;
  discard(): void;
}

/** Carries out what one viewer asks for, as far as its role allows. */
export class Requests {
  readonly #viewer: Viewer;
  readonly #terminal: Terminal;
  readonly #greetedAt = Date.now();
  readonly #input = new Parts(MAX_INPUT_BYTES);
  /** One of each kind at a time. Without a `transfer`, it has been refused and its other parts are dropped. */
  readonly #arriving = new Map<"compose" | "upload", { id: number; transfer?: Transfer }>();

  constructor(viewer: Viewer, terminal: Terminal) {
    this.#viewer = viewer;
    this.#terminal = terminal;
  }

  handle(message: Request): void {
    const [viewer, terminal] = [this.#viewer, this.#terminal];
    if (RANK[viewer.identity.role] < RANK[NEEDS[message.type]]) {
      this.#forbid(message);
      return;
    }
    switch (message.type) {
      case "input":
        this.#collectInput(message);
        break;
      case "compose":
        this.#collect(message, message.text, () => this.#startMessage());
        break;
      case "upload":
        this.#collect(message, message.data, () => this.#startUpload(message.name));
        break;
      case "answer":
        terminal.controls.answer(viewer, message.approvalId, message.approved);
        break;
      case "hold":
        terminal.controls.hold(viewer);
        break;
      case "resize":
        viewer.wantedSize = usableSize(message.size) ?? viewer.wantedSize;
        terminal.fitHolder();
        break;
      case "name":
        terminal.people.rename(viewer, message.name);
        break;
      case "typing":
        terminal.people.noteTyping(viewer);
        break;
      case "attention":
        viewer.looking = message.looking;
        terminal.lookout.review();
        break;
      case "shade":
        if (viewer.isOwner) terminal.prefer(viewer, message.dark);
        break;
      case "ack":
        viewer.acknowledge(message.bytes);
        break;
      case "ping":
        viewer.send({ type: "heartbeat" });
        break;
      case "start":
        void terminal.runner.start();
        break;
      default:
        message satisfies never;
    }
  }

  /** The viewer has left. */
  end(): void {
    for (const { transfer } of this.#arriving.values()) transfer?.discard();
  }

  /** Windows and pointers send some messages by themselves, and those deserve no answer. */
  #forbid(message: Request): void {
    if (("more" in message && message.more) || message.type === "resize" || message.type === "typing") return;
    if (message.type === "input" && isPassive(message.data)) return;
    const allowed = this.#viewer.identity.role === "view" ? "watch" : "watch and suggest";
    const problem: ServerText = `Your link lets you ${allowed}. To do more, ask the owner for another.`;
    this.#viewer.send(
      "id" in message ? { type: "receipt", id: message.id, problem } : { type: "notice", message: problem },
    );
  }

  #collectInput({ data, more, atMs }: Message<"input">): void {
    // Only a paste's first part counts: the rest may rightly take long.
    const late = atMs !== undefined && this.#input.isEmpty && Date.now() - this.#greetedAt - atMs > LATE_MS;
    if (late && this.#terminal.info.state === "needs_you") {
      // Closing also drops whatever is queued behind it, and the next hello sets both clocks afresh.
      this.#viewer.dismiss(refusal("late"));
      return;
    }
    if (this.#input.add(data) === "over") this.#viewer.send({ type: "notice", message: `That paste ${TOO_LARGE}` });
    const whole = more ? "" : this.#input.take();
    if (whole) this.#terminal.controls.input(this.#viewer, whole);
  }

  #collect({ type, id, more }: Message<"compose" | "upload">, part: string, start: () => Transfer): void {
    let current = this.#arriving.get(type);
    if (current?.id !== id) {
      if (current) this.#fail(current, "Another was sent before this had arrived. Send it again." satisfies ServerText);
      current = { id, transfer: start() };
    }
    if (more) this.#arriving.set(type, current);
    else this.#arriving.delete(type);
    try {
      current.transfer?.add(part);
      const problem = more ? undefined : current.transfer?.finish({ viewer: this.#viewer, id });
      if (problem) this.#fail(current, problem);
    } catch (error) {
      this.#fail(current, toProblem(error).message);
    }
  }

  #fail(failed: { id: number; transfer?: Transfer }, problem: string): void {
    if (!failed.transfer) return;
    failed.transfer.discard();
    failed.transfer = undefined;
    this.#viewer.send({ type: "receipt", id: failed.id, problem });
  }

  #startMessage(): Transfer {
    const [maxBytes, tooLarge]: [number, ServerText] = this.#viewer.mayType
      ? [limits.promptBytes, `That message ${TOO_LARGE}`]
      : [MAX_SUGGESTION_BYTES, `A suggestion may be ${MAX_SUGGESTION_BYTES / KiB} KiB at most. Shorten it.`];
    const parts = new Parts(maxBytes);
    return {
      add: (part: string): void => {
        if (parts.add(part) === "over") throw new IcodeError("too_large", tooLarge);
      },
      finish: (sender: Sender): ServerText | undefined => this.#terminal.controls.compose(sender, parts.take()),
      discard: (): void => void parts.take(),
    };
  }

  #startUpload(name: string): Transfer {
    const upload = new Upload(this.#terminal.folder, name);
    return {
      add: (part: string): void => upload.add(part),
      finish: (sender: Sender): ServerText | undefined => this.#terminal.controls.attach(sender, upload.finish()),
      discard: (): void => upload.discard(),
    };
  }
}
