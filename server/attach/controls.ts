import { parseKey } from "@earendil-works/pi-tui/dist/keys.js";
import { inputMessages } from "../../shared/protocol.ts";
import { type Display, screenArea } from "./display.ts";
import { encodeMouse, type MouseReport, parseMouse, wheelMove } from "./mouse.ts";
import type { Remote } from "./remote.ts";
import type { State } from "./state.ts";

const FOCUS: Record<string, boolean | undefined> = { "\x1b[I": true, "\x1b[O": false };
const PANS: Record<string, [right: number, down: number] | undefined> = {
  up: [0, -1],
  down: [0, 1],
  left: [-8, 0],
  right: [8, 0],
  pageUp: [0, -10],
  pageDown: [0, 10],
};

export interface ControlsHost {
  state: State;
  display: Display;
  remote: Remote;
  detachKey: string;
  detach(): void;
}

/** Sends each key where this role's keys go: to the program, to a suggestion, or to moving the view. */
export class Controls {
  looking = true;
  /** When the person last did something that the program could take as a wish to copy. */
  lastInputAt = 0;
  readonly #host: ControlsHost;
  #unsent = "";

  constructor(host: ControlsHost) {
    this.#host = host;
  }

  sequence(sequence: string): void {
    const { state, display, remote, detachKey, detach } = this.#host;
    const [focus, mouse, key] = [FOCUS[sequence], parseMouse(sequence), parseKey(sequence)];
    if (key === detachKey || (key === "ctrl+c" && !state.mayType && !display.suggestion.text)) {
      detach();
      return;
    }
    if (focus !== undefined) {
      this.looking = focus;
      remote.send({ type: "attention", looking: focus });
      return;
    }
    state.notice = "";
    if (mouse) this.#mouse(mouse);
    else if (!state.mayType) this.#watch(sequence, key);
    else if (state.exit && key === "enter") remote.send({ type: "start" });
    else this.#type(sequence);
    display.update();
  }

  paste(text: string): void {
    const { state, display } = this.#host;
    if (!state.mayType) this.#suggest(text);
    else this.#type(display.mirror?.xterm.modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text);
    display.update();
  }

  #mouse(report: MouseReport): void {
    const { state, display } = this.#host;
    const { mirror } = display;
    if (!mirror) return;
    const area = screenArea(state);
    if (state.mayType && mirror.xterm.modes.mouseTrackingMode !== "none") {
      this.#send(encodeMouse(report, mirror.origin(area), mirror.xterm));
      return;
    }
    const { x, y } = wheelMove(report);
    mirror.pan(x, y, area);
  }

  #watch(sequence: string, key: string | undefined): void {
    const { state, display, remote } = this.#host;
    const pan = PANS[key ?? ""];
    if (pan) display.mirror?.pan(...pan, screenArea(state));
    else if (!/[\x00-\x1f\x7f]/.test(sequence)) this.#suggest(sequence);
    else if (key !== "enter") display.suggestion.edit(key);
    else if (state.online) for (const message of display.suggestion.submit()) remote.send(message);
  }

  #suggest(text: string): void {
    const { state, display } = this.#host;
    state.notice =
      state.you.role === "suggest" ? (display.suggestion.add(text) ?? "") : "This link is for watching only.";
  }

  #type(data: string): void {
    this.#host.display.mirror?.follow();
    this.#send(data);
  }

  /** All that one read holds goes in one message, which also keeps the halves of an emoji together. */
  #send(data: string): void {
    this.lastInputAt = Date.now();
    if (!this.#unsent) {
      queueMicrotask(() => {
        for (const message of inputMessages(this.#unsent)) this.#host.remote.send(message);
        this.#unsent = "";
      });
    }
    this.#unsent += data;
  }
}
