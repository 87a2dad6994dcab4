import type { ServerText } from "../../../shared/server-phrases.ts";
import { printable } from "../../base/printable.ts";
import { shellWord } from "../../base/quoting.ts";
import type { Sender, Viewer } from "../viewers/viewer.ts";
import type { Terminal } from "./terminal.ts";

const FOCUS_REPORT = /^\x1b\[[IO]$/;
// SGR mouse reports whose button code has the motion bit, 32.
const MOUSE_MOTION = /^(?:\x1b\[<(?:3[2-9]|[45]\d|6[0-3]);\d+;\d+[Mm])+$/;

/** Whether a terminal sent this by itself, with no key or button pressed. */
export function isPassive(data: string): boolean {
  return FOCUS_REPORT.test(data) || MOUSE_MOTION.test(data);
}

/**
 * What viewers do to a terminal, once their role is known to allow it. A method that is given a `Sender` gives back
 * the problem if there is one, and otherwise sees to the receipt.
 */
export class Controls {
  /** The one to whom a copy belongs. */
  lastToAct: Viewer | undefined;
  /** Whose keys came last. A key may take effect after its viewer has left, or has lost the keyboard. */
  typist: Viewer | undefined;
  readonly #terminal: Terminal;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  input(viewer: Viewer, data: string): void {
    const { runner, people } = this.#terminal;
    if (!runner.program) return;
    if (isPassive(data)) {
      // A bystander's pointer would disturb the holder's drag.
      if (viewer.isHolder || FOCUS_REPORT.test(data)) runner.program.write(data);
      return;
    }
    const verdict = people.keyboard.press(viewer);
    if (verdict === "refused") viewer.send({ type: "notice", message: this.#busy });
    if (verdict === "taken") this.#type(viewer, data);
  }

  hold(viewer: Viewer): void {
    if (this.#terminal.people.keyboard.take(viewer)) this.#handOver(viewer);
    else viewer.send({ type: "notice", message: this.#busy });
  }

  compose(sender: Sender, text: string): ServerText | undefined {
    if (!text.trim() && !this.#terminal.isShell) return "The message is empty. Write something first.";
    if (!sender.viewer.mayType) return this.#suggest(sender, text);
    if (this.#terminal.isShell) return this.#paste(sender, printable(text).replaceAll("\n", "\r"), "\r");
    // It may be a command that copies.
    this.lastToAct = sender.viewer;
    return this.#terminal.deliveries.deliver(sender, { type: "compose", text });
  }

  attach(sender: Sender, path: string): ServerText | undefined {
    if (this.#terminal.isShell) return this.#paste(sender, `${shellWord(path)} `, "");
    return this.#terminal.deliveries.deliver(sender, { type: "attach", path });
  }

  answer({ person }: Viewer, approvalId: string, approved: boolean): void {
    const { bulletin, runner } = this.#terminal;
    if (approvalId === bulletin.approvalId) runner.send({ type: "answer", approvalId, approved, from: person });
  }

  get #busy(): ServerText {
    return `${this.#terminal.people.keyboard.holder?.person.name} is typing, so yours was not sent. Try again when they pause.`;
  }

  #suggest(sender: Sender, text: string): ServerText | undefined {
    const { isShell, bulletin, deliveries } = this.#terminal;
    const { sessionId } = bulletin;
    if (isShell) return "This terminal is a plain shell, which takes no suggestions.";
    if (!sessionId || sessionId !== sender.viewer.sessionId) {
      return "The session that was shared with you is not open. Send this again when it is back.";
    }
    return deliveries.deliver(sender, { type: "suggest", text });
  }

  #paste({ viewer, id }: Sender, text: string, thenKeys: string): ServerText | undefined {
    const { runner, people, view } = this.#terminal;
    if (!runner.program) return "The shell has ended. Start it again first.";
    if (!people.keyboard.take(viewer)) return this.#busy;
    this.#type(viewer, (view.screen.bracketsPastes ? `\x1b[200~${text}\x1b[201~` : text) + thenKeys);
    viewer.send({ type: "receipt", id });
    return undefined;
  }

  #type(viewer: Viewer, data: string): void {
    const isNew = viewer !== this.typist;
    this.typist = this.lastToAct = viewer;
    this.#handOver(viewer);
    if (isNew) this.#terminal.tellPresence();
    viewer.expectEcho();
    this.#terminal.runner.program?.write(data);
    this.#terminal.people.noteTyping(viewer);
  }

  #handOver(viewer: Viewer): void {
    if (viewer.isHolder) return;
    this.#terminal.fitHolder();
    this.#terminal.people.announce();
  }
}
