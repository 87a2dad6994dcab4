import type { Scope } from "../scope.ts";
import type { Answer, ApprovalRequest, Review } from "./protocol.ts";

/** `needless`: it may run, though no person has said so of this very call. */
export type Ending = Answer | "timeout" | "needless";

interface Waiting {
  request: ApprovalRequest;
  end(ending: Ending): void;
}

/** The requests that wait for the user, who is shown one at a time. */
export class Questions {
  readonly #session: Scope;
  readonly #waiting = new Set<Waiting>();
  #shown: Waiting | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(session: Scope) {
    this.#session = session;
  }

  ask(request: ApprovalRequest, signal: AbortSignal): Promise<Ending> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const leave = (): void => {
        signal.removeEventListener("abort", abandon);
        this.#remove(waiting);
      };
      const abandon = (): void => {
        leave();
        reject(signal.reason);
      };
      const waiting: Waiting = {
        request,
        end: (ending: Ending): void => {
          leave();
          resolve(ending);
        },
      };
      signal.addEventListener("abort", abandon);
      this.#waiting.add(waiting);
      this.#showNext();
    });
  }

  /** An answer to anything but the request on show is late, and is dropped. */
  answer(requestId: number, answer: Answer): void {
    if (this.#shown?.request.id === requestId) this.#shown.end(answer);
  }

  /** Only the first word on a request that is being judged counts. */
  endReview(requestId: number, review: Review | "safe" | undefined): void {
    const waiting = [...this.#waiting].find(({ request }) => request.id === requestId);
    if (waiting?.request.review?.state !== "judging") return;
    if (review === "safe") waiting.end("needless");
    else {
      waiting.request = { ...waiting.request, review };
      if (waiting === this.#shown) this.#show(waiting);
    }
  }

  /** Lets through the requests that an answer to another has settled too. */
  waive(isSettled: (request: ApprovalRequest) => boolean): void {
    for (const waiting of this.#waiting) if (isSettled(waiting.request)) waiting.end("needless");
  }

  #remove(waiting: Waiting): void {
    this.#waiting.delete(waiting);
    if (waiting !== this.#shown) return;
    clearTimeout(this.#timer);
    this.#shown = undefined;
    this.#session.emit({ type: "approval_closed", requestId: waiting.request.id });
    // What ended this one, an interrupt or an answer that opens a folder, may be about to end the next.
    setImmediate(() => this.#showNext());
  }

  #showNext(): void {
    const [next] = this.#waiting;
    if (next && !this.#shown) this.#show(next);
  }

  /** The time to answer runs only while a request is on show and waits for nobody else. */
  #show(waiting: Waiting): void {
    const { request } = waiting;
    const seconds = this.#session.settings["approval.timeout_seconds"];
    this.#shown = waiting;
    if (seconds && request.review?.state !== "judging")
      this.#timer = setTimeout(waiting.end, seconds * 1000, "timeout");
    this.#session.emit({ type: "approval", request });
  }
}
