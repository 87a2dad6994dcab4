import type { ApprovalMode } from "../../agent/approval/protocol.ts";
import type { Problem } from "../../base/problem.ts";
import { fromHome } from "../../base/tilde.ts";
import type { RunEvent } from "../../workflows/events.ts";
import type { RunFacts, Target, WorkflowEvent } from "../../workflows/protocol.ts";
import type { Activation } from "../../workflows/story.ts";
import { pick } from "../dialogs/pick.ts";
import type { PickerItem } from "../dialogs/picker.ts";
import { inFull } from "../words/problems.ts";
import { workflow as words } from "../words/workflow.ts";
import { RunView } from "./run-view.ts";
import { StartForm, type StartValues } from "./start-form.ts";
import { graphOf, type ModeParts, type Send, type Viewed, type ViewedRun, viewOf } from "./viewed.ts";

export interface Action {
  key: string;
  label: string;
  run(): void;
}

/** The open workflow, the run that is going on, and what the user can do about them. */
export class Workbench {
  readonly view: RunView;
  viewed: Viewed | undefined;
  /** The run that is going on here, or that did so last. */
  latest: ViewedRun | undefined;
  /** A run has been asked for, and its workflow is loading. */
  isStarting = false;
  readonly #parts: ModeParts;
  readonly #send: Send;
  /** What the form held, by workflow, so that a start that is refused loses nothing. */
  readonly #typed = new Map<string, StartValues>();
  /** What the user was doing when the source turned out to need their trust. */
  #afterTrust: (() => void) | undefined;
  #closeQuestion: (() => void) | undefined;

  constructor(parts: ModeParts, send: Send) {
    [this.#parts, this.#send, this.view] = [parts, send, new RunView(parts.ui, send)];
  }

  get live(): ViewedRun | undefined {
    return this.latest?.isLive ? this.latest : undefined;
  }

  /** The nodes of the live run that are out of attempts. */
  get stuck(): Activation[] {
    return [...(this.live?.story.active ?? [])].filter(({ state }) => state === "awaiting_retry");
  }

  /** The most likely first. */
  get actions(): Action[] {
    const { viewed } = this;
    if (!viewed) return [];
    const { run, inspection } = viewed;
    const { keys } = words;
    const cancel = { key: "x", label: keys.cancel, run: (): void => this.askToCancel() };
    if (this.isStarting) return [cancel];
    if (run?.isLive)
      return this.stuck.length ? [{ key: "r", label: keys.retry, run: (): void => this.#retry() }, cancel] : [cancel];
    const start = { key: "s", label: run ? keys.again : keys.start, run: (): void => this.openForm() };
    if (run) {
      const { ending } = run.story;
      if (!ending)
        return [{ key: "r", label: keys.reload, run: (): void => this.#send({ type: "open_run", ...run.address }) }];
      return ending.outcome === "completed"
        ? [start]
        : [{ key: "r", label: keys.resume, run: (): void => this.#resume(run) }, start];
    }
    const reload = { key: "r", label: keys.reload, run: (): void => this.#inspect() };
    const trust = { key: "t", label: keys.trust, run: (): void => this.#askForTrust() };
    return { untrusted: [trust, reload], loading: [], ready: [start, reload], broken: [reload] }[inspection.state];
  }

  open(target: Target, title: string, runs: Viewed["runs"]): void {
    this.viewed = { target, title, runs, inspection: { state: "loading" } };
    this.showRun(Math.max(0, runs.length - 1));
  }

  /** One past the last run is the source as it is now. */
  showRun(index: number): void {
    const { viewed, live } = this;
    if (!viewed || index < 0 || index > viewed.runs.length) return;
    const [runId, { sessionId }] = [viewed.runs[index]?.id, viewed.target];
    this.#afterTrust = undefined;
    if (!runId || !sessionId) this.#inspect();
    else if (runId === live?.header.id) this.#show(live, viewed.runs);
    else this.#send({ type: "open_run", sessionId, runId });
  }

  apply(event: WorkflowEvent): void {
    const { viewed } = this;
    if (event.type === "happened") this.#hear(event.event);
    else if (event.type === "transcript" || event.type === "agent") this.view.node.apply(event);
    else if (event.type === "run") this.#show(viewOf(event, false), event.runs);
    else if (event.type === "launched") this.#launch(event);
    else if (event.type === "refused") this.#refuse(event.command, event.problem);
    else if (event.type === "changed") {
      const { sessionId, runId, hash: accepted } = event;
      const go = (): void => this.#request({ type: "resume", sessionId, runId, accepted, approval: this.#approval });
      this.isStarting = false;
      this.#confirm(words.ask.changed, words.ask.changedBody, { label: words.ask.resume, run: go });
    } else if (event.type === "inspected" && viewed) {
      viewed.inspection = event;
      if (viewed.run) return;
      viewed.title = event.graph?.title ?? viewed.title;
      if (event.state === "untrusted") this.view.reset(viewed, "source");
      const next = event.state === "ready" ? this.#afterTrust : undefined;
      if (next) this.#afterTrust = undefined;
      next?.();
    }
  }

  openForm(input?: string): void {
    const { viewed, live } = this;
    const { ui, models } = this.#parts;
    if (!viewed) return;
    if (live) {
      ui.notify(words.busy(live.session.title), "warning");
      return;
    }
    const { target, run } = viewed;
    const isDirectoryFixed = target.workflow.origin === "workdir" || target.sessionId !== undefined;
    const cwd = fromHome(target.cwd, ui.env.HOME);
    const earlier = this.#typed.get(target.workflow.path) ?? {
      input: run?.header.input ?? "",
      model: run?.header.model,
      cwd,
    };
    const values = { ...earlier, ...(isDirectoryFixed && { cwd }), ...(input !== undefined && { input }) };
    const start = (given: StartValues): void => {
      const { input, model, cwd } = given;
      this.#typed.set(target.workflow.path, given);
      this.#request({ type: "start", target: { ...target, cwd }, input, model, approval: this.#approval });
    };
    const spec = { description: graphOf(viewed)?.description ?? "", models: models(), values, isDirectoryFixed, start };
    this.#closeQuestion?.();
    this.#closeQuestion = ui.open((host) => new StartForm(spec, host), { private: true });
  }

  askToCancel(): void {
    const { cancel, keepRunning, cancelRun, cancelDetail } = words.ask;
    const item = {
      label: cancelRun,
      detail: cancelDetail,
      danger: true,
      run: (): void => this.#send({ type: "cancel" }),
    };
    this.#confirm(cancel, "", item, keepRunning);
  }

  get #approval(): ApprovalMode {
    return this.#parts.ui.progress.session?.approval ?? "manual";
  }

  #confirm(title: string, body: string, item: PickerItem, decline = words.ask.keep): void {
    this.#closeQuestion?.();
    this.#closeQuestion = pick(this.#parts.ui, { title, body, items: [{ label: decline }, item] }, { private: true });
  }

  #askForTrust(): void {
    const { source } = this.viewed?.inspection ?? {};
    if (!source) return;
    const { trust, trustBody, trustDetail } = words.ask;
    const item = { label: words.keys.trust, detail: trustDetail, run: (): void => this.#inspect(source.hash) };
    this.#confirm(trust(source.id), `${fromHome(source.path, this.#parts.ui.env.HOME)}\n${trustBody}`, item);
  }

  #inspect(trust?: string): void {
    const { viewed } = this;
    if (!viewed) return;
    [viewed.run, viewed.inspection] = [undefined, { state: "loading", source: viewed.inspection.source }];
    this.view.reset(viewed);
    this.#send({ type: "inspect", target: viewed.target, trust });
  }

  #request(command: Parameters<Send>[0]): void {
    this.isStarting = true;
    this.#send(command);
  }

  #resume({ address }: ViewedRun): void {
    this.#request({ type: "resume", ...address, approval: this.#approval });
  }

  /** The chosen node, or else all that wait. */
  #retry(): void {
    const chosen = this.stuck.filter(({ node }) => node === this.view.chosen?.id);
    for (const { node, iteration } of chosen.length ? chosen : this.stuck)
      this.#send({ type: "retry", node, iteration });
  }

  #show(run: ViewedRun, runs: Viewed["runs"]): void {
    const { workflow, cwd, id: sessionId, title } = run.session;
    this.viewed = { target: { workflow, cwd, sessionId }, title, runs, run, inspection: { state: "loading" } };
    this.view.reset(this.viewed);
  }

  #launch(facts: RunFacts): void {
    this.isStarting = false;
    this.#typed.delete(facts.session.workflow.path);
    this.latest = viewOf(facts, true);
    this.#show(this.latest, facts.runs);
  }

  #hear(event: RunEvent): void {
    const { live, viewed } = this;
    if (!live) return;
    live.story.apply(event);
    if (viewed?.run === live) this.view.follow(viewed, event);
    if (event.type !== "ended") return;
    live.isLive = false;
    this.#closeQuestion?.();
    for (const run of viewed?.runs ?? []) if (run.id === live.header.id) run.outcome = event.outcome;
    if (viewed?.run === live && event.outcome === "completed") this.view.showResult();
  }

  #refuse(command: string, problem: Problem): void {
    const run = this.viewed?.run;
    if (command === "start" || command === "resume") this.isStarting = false;
    if (problem.code === "workflow_untrusted") {
      this.#inspect();
      this.#afterTrust = (): void => (command === "resume" && run ? this.#resume(run) : this.openForm());
    } else this.#parts.ui.notify(inFull(problem), "warning");
  }
}
