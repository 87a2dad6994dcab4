import { stripVTControlCharacters } from "node:util";
import type { ServerMessage, TerminalInfo } from "../../../shared/protocol.ts";
import { type Env, userHome } from "../../base/home.ts";
import { type Problem, toProblem } from "../../base/problem.ts";
import { CAUSES, type Cause, type Occasion } from "../../channel/lookout.ts";
import { startProgram } from "./program.ts";

const TIMEOUT_MS = 10_000;
const MAX_RUNNING = 16;
const OUTPUT_KEPT_LENGTH = 1000;

const WORDS: Record<Cause, string> = { needs_you: "needs you", done: "has finished", failed: "has failed" };

export interface NotifierHost {
  /** The server's, without a secret. */
  env(): Env;
  mask(text: string): string;
  /** The terminal's address, without a token. */
  addressOf?(terminal: string): string;
  /** Tells the owner's open pages. */
  show(alert: Omit<Extract<ServerMessage, { type: "alert" }>, "type">): void;
  warn(problem: Problem): void;
}

/** Passes on the alerts that the user's settings ask for, to open pages and to `notifications.command`. */
export class Notifier {
  readonly #host: NotifierHost;
  #running = 0;

  constructor(host: NotifierHost) {
    this.#host = host;
  }

  /** Never rejects. */
  async notify({ id, name, title, cwd }: TerminalInfo, occasion: Occasion): Promise<void> {
    const { env, mask, addressOf, show, warn } = this.#host;
    const cause = CAUSES[occasion];
    try {
      const { loadSettings } = await import("../../config/settings.ts");
      const { settings } = await loadSettings(env());
      if (!settings["notifications.enabled"] || !settings[`notifications.events.${occasion}`]) return;
      const label = mask(name ?? title);
      show({
        terminal: id,
        title: label,
        cause,
        ...(!settings["notifications.delivery.desktop"] && { desktop: false }),
        ...(!settings["notifications.delivery.sound"] && { sound: false }),
      });
      const command = settings["notifications.command"];
      if (!command) return;
      await this.#run(command, {
        ...env(),
        ICODE_EVENT: occasion,
        ICODE_MESSAGE: `icode ${WORDS[cause]}${label && `: ${label}`}`,
        ICODE_TITLE: label,
        ICODE_CWD: cwd,
        ICODE_TERMINAL: id,
        ICODE_URL: addressOf?.(id) ?? "",
      });
    } catch (error) {
      warn(toProblem(error));
    }
  }

  /** In a pty of its own, it inherits none of the others, and is hung up on if the server dies. */
  async #run(command: string, env: Env): Promise<void> {
    let output = "";
    const fail = (what: string): void =>
      this.#host.warn({
        code: "notifier_failed",
        message: `notifications.command ${what}. Try it in a shell, and correct it in the settings.`,
        detail: this.#host.mask(stripVTControlCharacters(output)).trim() || undefined,
      });
    if (this.#running >= MAX_RUNNING) return fail(`was skipped, because ${MAX_RUNNING} are still running`);
    const shell = { file: "/bin/sh", args: ["-c", command], cwd: userHome(env), env };
    const program = startProgram(shell, { cols: 200, rows: 50 }, (text) => {
      output = (output + text).slice(-OUTPUT_KEPT_LENGTH);
    });
    this.#running++;
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      void program.stop("all");
    }, TIMEOUT_MS);
    const { code, signal } = await program.ended;
    clearTimeout(timer);
    this.#running--;
    if (late) fail(`was stopped after ${TIMEOUT_MS / 1000} seconds`);
    else if (code !== 0) fail(`ended with ${signal ?? `status ${code}`}`);
  }
}
