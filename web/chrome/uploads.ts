import { KiB, limits, MiB } from "../../shared/limits.ts";
import { mayType } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";
import type { Connection } from "../first/connection.ts";
import { showNotice } from "../notice.ts";
import { say } from "../words/say.ts";
import { messageOf } from "./api.ts";
import { element, span } from "./element.ts";
import type { Receipts } from "./receipts.ts";
import type { State } from "./state.ts";

/** Small, so that a key typed meanwhile waits behind little. */
const PART_BYTES = 96 * KiB;
const MOST_ARGUMENTS = 8192;
const DRAIN_CHECK_MS = 10;

function base64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS)
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + MOST_ARGUMENTS));
  return btoa(text);
}

/** Sends files to the agent, one at a time. */
export class Uploads {
  readonly #connection: Connection;
  readonly #receipts: Receipts;
  readonly #state: State;
  #queue = Promise.resolve();

  constructor(connection: Connection, receipts: Receipts, state: State) {
    this.#connection = connection;
    this.#receipts = receipts;
    this.#state = state;
  }

  /** Opens the device's own file chooser. Call it from a click. */
  choose(): void {
    const chooser = element("input", { type: "file", multiple: true });
    chooser.onchange = (): void => this.add([...(chooser.files ?? [])]);
    chooser.click();
  }

  add(files: File[]): void {
    const { welcome } = this.#state;
    const large = files.find(({ size }) => size > limits.uploadBytes);
    if (!welcome || !mayType(welcome.you.role)) showNotice(say("Files cannot be attached from here."));
    else if (large)
      showNotice(say("Nothing was attached: {0} is over the limit of {1} MiB.", large.name, limits.uploadBytes / MiB));
    else this.#queue = this.#queue.then(() => this.#sendAll(files, welcome.terminal));
  }

  /** Stops at the first failure, so that its reason stays in view. */
  async #sendAll(files: File[], terminal: string): Promise<void> {
    for (const file of files) {
      const progress = element("progress", { max: file.size || 1, value: 0, ariaLabel: say("Upload") });
      const pill = element("p", { className: "pill upload" }, span("name", file.name), progress);
      byId("messages").append(pill);
      const problem = await this.#send(file, terminal, progress).catch(messageOf);
      pill.remove();
      if (problem) return showNotice(say("{0} was not attached. {1}", file.name, problem));
    }
    showNotice(say("Attached {0}", (files.length === 1 && files[0]?.name) || say("{0} files", files.length)));
  }

  async #send(file: File, terminal: string, progress: HTMLProgressElement): Promise<string | undefined> {
    const connection = this.#connection;
    // Read first, so that the server is never left with half a file.
    const bytes = await file.arrayBuffer().catch(() => undefined);
    if (!bytes) return say("It could not be read. If it is a folder, attach the files in it.");
    if (!connection.online || this.#state.welcome?.terminal !== terminal) return say("That terminal is not connected.");
    const { id, problem } = this.#receipts.expect();
    for (let at = 0, more = true; more && this.#receipts.isWaiting(id); at += PART_BYTES) {
      const part = new Uint8Array(bytes.slice(at, at + PART_BYTES));
      more = at + PART_BYTES < bytes.byteLength;
      connection.send({ type: "upload", id, name: file.name, data: base64(part), more });
      // A socket has no event for having drained.
      while (connection.unsentBytes > PART_BYTES) await new Promise((done) => setTimeout(done, DRAIN_CHECK_MS));
      progress.value = at + part.length;
    }
    return problem;
  }
}

/** Files pasted or dropped anywhere on the page are attached. */
export function catchFiles(uploads: Uploads): void {
  const paste = (event: ClipboardEvent): void => {
    const { files = [], types = [] } = event.clipboardData ?? {};
    // Word processors and spreadsheets add a picture of the text that was copied.
    if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    event.stopPropagation();
    uploads.add([...files]);
  };
  addEventListener("paste", paste, true);

  const target = element("div", { className: "drop-target", hidden: true }, say("Drop to attach"));
  byId("frame").append(target);
  for (const name of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Left alone, the browser would open the file in place of this page.
      event.preventDefault();
      target.hidden = name !== "dragover";
      if (name === "drop") uploads.add([...event.dataTransfer.files]);
    });
  }
}
