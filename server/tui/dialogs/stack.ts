import type { AgentEvent } from "../../agent/protocol.ts";
import type { Ui } from "../ui.ts";
import { reasonOf } from "../words/problems.ts";
import type { Dialog, DialogHost, Manner } from "./dialog.ts";

interface Opened {
  make(host: DialogHost): Dialog | Promise<Dialog>;
  manner: Manner;
  /** Set once it starts to load: the events since then, until it is there to see them. */
  missed?: AgentEvent[];
  dialog?: Dialog;
}

const rank = ({ manner: { as } }: Opened): number => (as === "offer" ? 2 : as === "question" ? 1 : 0);

/** The open dialogs, of which one shows: the newest that the user asked for, else the oldest question, else the oldest offer. */
export class DialogStack {
  readonly #ui: Ui;
  #opened: Opened[] = [];

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  get shown(): Dialog | undefined {
    return this.#opened[0]?.dialog;
  }

  get isPrivate(): boolean {
    return this.#opened[0]?.manner.private === true;
  }

  /** Whether keys would go to a dialog that the user asked for, if only it had loaded. */
  get isLoading(): boolean {
    const [first] = this.#opened;
    return first !== undefined && !first.dialog && !first.manner.as;
  }

  /** Set if the agent is waiting for an answer. */
  get question(): Manner | undefined {
    return this.#opened.find(({ manner }) => manner.as === "question")?.manner;
  }

  open(make: Opened["make"], manner: Manner = {}): () => void {
    const opened: Opened = { make, manner };
    this.#set((manner.as ? [...this.#opened, opened] : [opened, ...this.#opened]).sort((a, b) => rank(a) - rank(b)));
    return (): void => this.#close(opened);
  }

  react(event: AgentEvent): void {
    const [first] = this.#opened;
    if (first?.dialog) first.dialog.react?.(event);
    else first?.missed?.push(event);
  }

  /** Another conversation is on the screen. */
  clear(): void {
    this.#set(this.#opened.filter(({ manner }) => manner.lasting));
  }

  #close(opened: Opened): void {
    this.#set(this.#opened.filter((other) => other !== opened));
  }

  #set(next: Opened[]): void {
    const gone = this.#opened.filter((opened) => !next.includes(opened));
    this.#opened = next;
    for (const { dialog } of gone) dialog?.dispose?.();
    const [first] = next;
    if (first && !first.missed) void this.#load(first);
    this.#ui.redraw();
  }

  async #load(opened: Opened): Promise<void> {
    const ui = this.#ui;
    const close = (): void => this.#close(opened);
    opened.missed = [];
    try {
      const made = opened.make({
        ui,
        close,
        send: (command) => ui.send(command),
        type: (text) => ui.composer.handle({ type: "text", text }),
        hasDraft: () => !ui.composer.draft.isEmpty,
        redraw: () => ui.redraw(),
      });
      opened.dialog = made instanceof Promise ? await made : made;
      if (!this.#opened.includes(opened)) opened.dialog.dispose?.();
      else for (const event of opened.missed.splice(0)) opened.dialog.react?.(event);
    } catch (error) {
      close();
      ui.notify(reasonOf(error), "warning");
    }
    ui.redraw();
  }
}
