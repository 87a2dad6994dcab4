import { basename } from "node:path";
import type { Approval, Exit, Status } from "../../../shared/protocol.ts";
import type { ServerText } from "../../../shared/server-phrases.ts";
import { printable, printableLine, shorten } from "../../base/printable.ts";
import type { Up } from "../../channel/messages.ts";
import { sendToAll, type Viewer } from "../viewers/viewer.ts";
import type { TerminalFolder } from "./store.ts";
import type { ViewHost } from "./view.ts";

const MAX_LABEL_LENGTH = 4096;

type Report = Extract<Up, { type: "status" }>;

type Audience = Pick<ViewHost, "viewers" | "isConfined">;

/** What a terminal's program is doing, what it asks and how it ended, and how much of that each viewer is told. */
export class Bulletin {
  readonly #folder: TerminalFolder;
  readonly #host: Audience;
  /** The TUI's latest. It outlasts a run, to say what the terminal was doing. */
  #report: Report | undefined;
  #reportIsFresh = false;
  #approval: Approval | undefined;
  #exit: Exit | undefined;

  constructor(folder: TerminalFolder, host: Audience) {
    this.#folder = folder;
    this.#host = host;
  }

  /** Where it works now. */
  get cwd(): string {
    return this.#report?.cwd ?? this.#folder.record.cwd;
  }

  get status(): Status {
    const { kind, env } = this.#folder.record;
    const title = kind === "shell" ? basename(env.SHELL || "sh") : (this.#report?.title ?? "");
    const state = this.#exit?.problem ? "failed" : this.#exit ? "idle" : (this.#report?.state ?? "idle");
    return { title: label(title), cwd: label(this.cwd), state };
  }

  /** The session that the running TUI has open. */
  get sessionId(): string | undefined {
    return this.#reportIsFresh ? this.#report?.sessionId : undefined;
  }

  get approvalId(): string | undefined {
    return this.#approval?.id;
  }

  get hasExited(): boolean {
    return this.#exit !== undefined;
  }

  greet(viewer: Viewer): void {
    if (this.#report || this.#folder.record.kind === "shell") this.#tellStatus([viewer]);
    if (this.#approval && viewer.mayType) viewer.send({ type: "approval", approval: this.#approval });
    this.#tellExit([viewer]);
  }

  started(): void {
    this.#exit = undefined;
    sendToAll(this.#host.viewers(), { type: "started" });
  }

  report(report: Report): void {
    this.#report = report;
    this.#reportIsFresh = true;
    this.#tellStatus(this.#host.viewers());
  }

  ask(approval: Approval | undefined): void {
    if (!approval && !this.#approval) return;
    this.#approval = approval && {
      id: approval.id,
      question: label(approval.question),
      subject: shorten(printable(approval.subject), MAX_LABEL_LENGTH),
    };
    const typists = this.#host.viewers().filter(({ mayType }) => mayType);
    sendToAll(typists, { type: "approval", approval: this.#approval });
  }

  /** Without `exit`, another run follows. */
  ended(exit: Omit<Exit, "resumes"> | undefined): void {
    this.#reportIsFresh = false;
    this.ask(undefined);
    this.#exit = exit && { ...exit, resumes: exit.code !== 0 && Boolean(this.#report?.resumable) };
    this.#tellExit(this.#host.viewers());
  }

  #tellStatus(viewers: Viewer[]): void {
    const about = this.#report?.ofOtherWork ? undefined : this.#report?.sessionId;
    const covers = ({ sessionId }: Viewer): boolean => sessionId !== undefined && sessionId === about;
    const allowed = viewers.filter((viewer) => !this.#host.isConfined(viewer) || covers(viewer));
    sendToAll(allowed, { type: "status", ...this.status });
  }

  #tellExit(viewers: Viewer[]): void {
    const exit = this.#exit;
    if (!exit) return;
    const bare = {
      ...exit,
      problem: exit.problem && ("The program could not be kept running. Its owner is told why." satisfies ServerText),
    };
    for (const viewer of viewers) viewer.send({ type: "exited", ...(viewer.mayType ? exit : bare) });
  }
}

function label(text: string): string {
  return printableLine(shorten(text, MAX_LABEL_LENGTH));
}
