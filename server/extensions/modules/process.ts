import type { ChildProcess } from "node:child_process";
import { KiB } from "../../../shared/limits.ts";
import { log } from "../../base/log.ts";
import { errorText } from "../../base/problem.ts";
import { type Surroundings, startNode } from "../../tools/shell/node-child.ts";
import { hostFile } from "./discovery.ts";
import { type Order, type Reply, type Request, replySchema } from "./messages.ts";
import { ToolError } from "./tool-error.ts";

// One that takes longer than this to acknowledge an abort is caught in a loop.
const STUCK_MS = 1000;
const MAX_LOGGED = 64 * KiB;

/** The process in which one extension runs, so that whatever it does, icode can end it and go on. */
export class ExtensionProcess {
  readonly #child: ChildProcess;
  readonly #kill: () => void;
  readonly #waiting = new Map<number, (reply: Omit<Reply, "ticket">) => void>();
  #lastTicket = 0;
  #death: string | undefined;

  constructor(id: string, surroundings: Surroundings) {
    const { child, kill } = startNode(hostFile(), surroundings, ["ignore", "pipe", "pipe", "ipc"]);
    [this.#child, this.#kill] = [child, kill];
    let logged = 0;
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      const masking = surroundings.secrets.maskStream();
      stream?.setEncoding("utf8").on("data", (text: string) => {
        if (logged < MAX_LOGGED) log.write("info", "extension", `${id}: ${masking.push(text).trimEnd()}`);
        logged += text.length;
      });
    }
    this.#child.on("message", (message) => {
      const { data: reply } = replySchema.safeParse(message);
      if (reply?.ticket) this.#waiting.get(reply.ticket)?.(reply);
      else this.end(reply?.failure ? `crashed: ${reply.failure}` : "sent icode a message that makes no sense");
    });
    this.#child.on("error", (error) => this.end(`could not be started: ${errorText(error)}`));
    this.#child.on("exit", (code, signal) => this.end(signal ? `was ended by ${signal}` : `exited with ${code}`));
  }

  get isAlive(): boolean {
    return this.#death === undefined;
  }

  /** Rejects with a `ToolError`, the signal's reason, or an error whose message completes "The extension …". */
  ask(request: Request, seconds: number, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#death) throw new Error(this.#death);
      const ticket = ++this.#lastTicket;
      const expect = (timer: NodeJS.Timeout, hear: (reply: Omit<Reply, "ticket">) => void): void =>
        void this.#waiting.set(ticket, (reply) => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", onAbort);
          this.#waiting.delete(ticket);
          hear(reply);
        });
      const giveUp = (reason: unknown): void => {
        reject(reason);
        this.#waiting.get(ticket)?.({});
        expect(
          setTimeout(() => this.end("was stuck, as in an endless loop"), STUCK_MS),
          () => {},
        );
        this.#send({ ticket });
      };
      const onAbort = (): void => giveUp(signal?.reason);
      signal?.addEventListener("abort", onAbort);
      const timer = setTimeout(() => giveUp(new Error(`did not answer within ${seconds} s`)), seconds * 1000);
      expect(timer, ({ value, failure, told }) => {
        if (failure === undefined) resolve(value);
        else reject(told ? new ToolError(failure) : new Error(failure));
      });
      this.#send({ ticket, request });
    });
  }

  /** Ends it and all that it started. */
  end(failure = "was stopped"): void {
    if (this.#death) return;
    this.#death = failure;
    this.#kill();
    for (const hear of this.#waiting.values()) hear({ failure });
  }

  #send(order: Order): void {
    // If it cannot be sent, the process has gone, and that is heard of.
    this.#child.send?.(order, () => {});
  }
}
