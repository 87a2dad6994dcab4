import { limits } from "../../shared/limits.ts";
import type { ServerMessage, Size } from "../../shared/protocol.ts";
import { printable } from "../base/printable.ts";
import type { CreateXterm } from "../serve/screen/xterm.ts";
import { Controls } from "./controls.ts";
import { Display, screenArea } from "./display.ts";
import { LocalTerminal } from "./local-terminal.ts";
import { Mirror } from "./mirror.ts";
import type { Remote } from "./remote.ts";
import { gridSize, type State } from "./state.ts";

// A server may fill the clipboard only this soon after a key or a click, and only once for it.
const COPY_WITHIN_MS = 5000;

export interface AttachmentOptions {
  state: State;
  remote: Remote;
  createXterm: CreateXterm;
  detachKey: string;
  detach(): void;
}

/** The user's terminal joined to a remote one, from the first welcome until `close`. */
export class Attachment {
  readonly #options: AttachmentOptions;
  readonly #display: Display;
  readonly #controls: Controls;
  #copied = "";

  constructor(options: AttachmentOptions) {
    const { state, remote, detachKey, detach } = options;
    this.#options = options;
    const local = new LocalTerminal({
      sequence: (sequence: string): void => this.#controls.sequence(sequence),
      paste: (text: string): void => this.#controls.paste(text),
      resize: (): void => {
        if (state.mayType) remote.send({ type: "resize", size: screenArea(state) });
        this.#display.resized();
      },
      drain: (): void => this.#display.update(),
      hangUp: detach,
    });
    this.#display = new Display(local, state, detachKey);
    this.#controls = new Controls({ ...options, display: this.#display });
  }

  message(message: ServerMessage): void {
    const { state, remote } = this.#options;
    if (message.type === "suggestion" && !this.#display.suggestion.decide(message.id)) return;
    state.apply(message);
    if (message.type === "welcome") remote.send({ type: "attention", looking: this.#controls.looking });
    else if (message.type === "screen") this.#reset(gridSize(message.size));
    else if (message.type === "receipt") this.#display.suggestion.settle(message.problem === undefined);
    else if (message.type === "copy") this.#copy(message.text, message.more);
    this.#display.update();
  }

  output(data: Uint8Array): void {
    this.#display.mirror?.write(data);
    this.#display.update();
  }

  offline(): void {
    this.#options.state.online = false;
    this.#copied = "";
    this.#display.suggestion.settle(false);
    this.#display.update();
  }

  close(): void {
    this.#display.local.restore();
  }

  #reset(size: Size): void {
    this.#display.mirror?.xterm.dispose();
    this.#display.mirror = new Mirror(this.#options.createXterm, size);
  }

  #copy(part: string, more: boolean | undefined): void {
    const asked = this.#copied || Date.now() - this.#controls.lastInputAt < COPY_WITHIN_MS;
    if (!asked) return;
    if (this.#copied.length <= limits.promptBytes) this.#copied += part;
    if (more) return;
    const text = printable(this.#copied);
    [this.#copied, this.#controls.lastInputAt] = ["", 0];
    const fits = text.length <= limits.promptBytes;
    if (fits) this.#display.local.copy(text);
    this.#options.state.notice = fits ? `Copied: ${text.slice(0, 200)}` : "That is too much to copy. Select less.";
  }
}
