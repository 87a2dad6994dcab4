import type { Command } from "../../agent/protocol.ts";
import { printableLine } from "../../base/printable.ts";
import { fromHome } from "../../base/tilde.ts";
import type { Question } from "../../tools/events.ts";
import { type Engine, openEngine } from "../../workflows/engine.ts";
import type { WorkflowEvent } from "../../workflows/protocol.ts";
import { pick } from "../dialogs/pick.ts";
import { keyOf } from "../dialogs/sessions/parts.ts";
import type { Block, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke, Mouse } from "../terminal/decoder.ts";
import type { Mode, Work } from "../ui.ts";
import { BOX_MARGINS, type BoxLabels, box, gap, onClick, padded, paragraph, span } from "../views/pieces.ts";
import type { Hint, Scene } from "../views/scene.ts";
import { asAsked, builtIn, inOwnWords } from "../words/built-in.ts";
import { inBrief } from "../words/problems.ts";
import { workflow as words } from "../words/workflow.ts";
import { List, type Listed, type Sessions, sessionListing, workflowListing } from "./lists.ts";
import { outcomeMark } from "./marks.ts";
import { statusRow } from "./status.ts";
import { strip } from "./strip.ts";
import type { ModeParts, Viewed } from "./viewed.ts";
import { type Action, Workbench } from "./workbench.ts";

const MAX_NOTICE_ROWS = 4;
const MIN_FRAME_ROWS = 3;

export async function openMode(parts: ModeParts): Promise<WorkflowMode> {
  const { env, secrets } = parts.ui;
  const mode: WorkflowMode = new WorkflowMode(parts, await openEngine({ env, secrets }, (event) => mode.apply(event)));
  return mode;
}

/** Workflow mode: the list of workflows, the list of their sessions, and the workflow that is open. */
export class WorkflowMode implements Mode {
  isShown = false;
  readonly #parts: ModeParts;
  readonly #engine: Engine;
  readonly #bench: Workbench;
  readonly #lists = { workflows: new List(), sessions: new List() };
  /** The ids of the approvals and questions that are the run's. */
  readonly #asking = new Map<number | string, Question[]>();
  #listed: Omit<Listed, "type"> = { workflows: [], skipped: [] };
  /** Set while their list shows. */
  #sessions: Sessions | undefined;
  /** Where the last frame had the inside of its border. */
  #inside = { top: 0, height: 0 };

  constructor(parts: ModeParts, engine: Engine) {
    [this.#parts, this.#engine, this.#bench] = [parts, engine, new Workbench(parts, (command) => engine.send(command))];
  }

  get work(): Work | undefined {
    const { latest, live, stuck, isStarting, viewed } = this.#bench;
    if (isStarting) return { title: viewed?.title ?? "", state: "working" };
    if (!latest) return undefined;
    const { title } = latest.session;
    const mark = this.#asking.size ? "?" : stuck.length ? "!" : undefined;
    if (live) return { title, mark, state: mark ? "needs_you" : "working" };
    if (!this.isShown || this.#parts.ui.progress.busy) return undefined;
    const { outcome } = latest.story.ending ?? {};
    if (outcome === "cancelled") return { title, state: "idle", last: "interrupted" };
    return outcome === "completed"
      ? { title, state: "idle", last: "done" }
      : { title, state: "failed", last: "failed" };
  }

  get hints(): Hint[] {
    const { keys } = words;
    const { view } = this.#bench;
    const viewed = this.#viewed;
    const own: (Hint | false)[] = viewed
      ? [view.showsGraph && { key: "enter", label: keys.details }, { key: "tab", label: keys.tabs }]
      : [{ key: "enter", label: keys.open }];
    const more: (Hint | false)[] = [
      { key: "escape", label: viewed || this.#sessions ? keys.back : words.modes.chat },
      !this.#sessions && { key: "f1", label: keys.sessions },
      Boolean(viewed?.runs.length) && { key: "[", label: keys.runs },
      viewed !== undefined && !view.showsGraph && { key: "c", label: keys.copy },
    ];
    const [first, ...rest] = this.#actions;
    return [...(viewed ? [first, ...own] : [...own, first]), more[0], ...rest, ...more.slice(1)].flatMap(
      (hint) => hint || [],
    );
  }

  /** With an id, that workflow opens. */
  show(id: string): void {
    const { ui } = this.#parts;
    this.isShown = true;
    this.#engine.send({ type: "list", cwd: this.#cwd });
    const at = this.#listed.workflows.findIndex((each) => each.id.toLowerCase() === id.toLowerCase());
    if (id) [this.#sessions, this.#bench.viewed] = [undefined, undefined];
    if (at >= 0) {
      this.#lists.workflows.index = at;
      this.#openChosen();
    } else if (id) ui.notify(words.list.unknown(id), "warning");
    ui.redraw();
  }

  hide(): void {
    this.isShown = false;
  }

  close(): Promise<void> {
    return this.#engine.close();
  }

  followApproval(): void {
    const mode = this.#parts.ui.progress.session?.approval;
    if (mode && mode !== "unattended") this.#engine.send({ type: "set_approval", mode });
  }

  apply(event: WorkflowEvent): void {
    const { ui } = this.#parts;
    if (event.type === "listed") this.#listed = event;
    else if (event.type === "sessions") this.#sessions = event.sessions;
    else if (event.type === "warning") ui.notify(inBrief(event.problem), "warning");
    else if (event.type === "prompting") {
      const asked = event.event;
      if (asked.type === "approval") this.#asking.set(asked.request.id, []);
      else if (asked.type === "questions") this.#asking.set(asked.callId, asked.questions);
      else this.#asking.delete(asked.type === "approval_closed" ? asked.requestId : asked.callId);
      ui.apply(asked.type === "questions" ? { ...asked, questions: asked.questions.map(inOwnWords) } : asked);
    } else this.#bench.apply(event);
    ui.redraw();
  }

  /** The dialogs are the chat's, and send their answers as to its core. */
  takes(command: Command): boolean {
    if (command.type === "answer" || command.type === "take_over" || command.type === "answer_questions") {
      if (!this.#asking.has(command.type === "answer_questions" ? command.callId : command.requestId)) return false;
      const reply =
        command.type === "answer_questions" && command.answers
          ? { ...command, answers: asAsked(command.answers, this.#asking.get(command.callId) ?? []) }
          : command;
      this.#engine.send({ type: "reply", reply });
    } else if (command.type === "interrupt" && this.#parts.turnstile.shown.some((id) => this.#asking.has(id)))
      this.#bench.askToCancel();
    // A phone's text box sends whole messages.
    else if (command.type === "prompt" && !command.from && this.isShown && this.#actions.some(({ key }) => key === "s"))
      this.#bench.openForm(command.text);
    else if (command.type === "prompt") {
      // It goes to the chat, where its sender will look for it.
      if (!command.from) this.hide();
      return false;
    } else return false;
    return true;
  }

  handle(stroke: Keystroke): boolean {
    const key = keyOf(stroke) || (stroke.type === "text" ? stroke.text.toLowerCase() : "");
    const [viewed, { ui }, bench] = [this.#viewed, this.#parts, this.#bench];
    const action = this.#actions.find((each) => each.key === key);
    if (action) action.run();
    else if (viewed ? bench.view.press(key) : this.#list.press(key)) return true;
    else if (key === "ctrl+c" && bench.live) bench.askToCancel();
    else if (key === "escape" || key === "ctrl+c") this.#goBack();
    else if (key === "f1") this.#engine.send({ type: "list_sessions" });
    else if (key === "enter" && !viewed) this.#openChosen();
    else if (viewed && (key === "[" || key === "]")) bench.showRun(runIndex(viewed) + (key === "[" ? -1 : 1));
    else if (viewed && key === "c" && bench.view.text) {
      ui.copy(bench.view.text);
      ui.notify(words.copied);
    } else if (key === "/") {
      this.hide();
      if (ui.composer.draft.isEmpty) ui.composer.handle(stroke);
    } else return false;
    return true;
  }

  mouse(mouse: Mouse): boolean {
    const y = mouse.y - this.#inside.top;
    if (this.#viewed) return this.#bench.view.mouse({ ...mouse, x: mouse.x - BOX_MARGINS / 2, y });
    if (mouse.type !== "wheel" || y >= this.#inside.height) return false;
    this.#list.scrollBy(Math.sign(mouse.lines));
    return true;
  }

  render(scene: Scene, top: number, height: number): Block {
    const { width, theme, notice } = scene;
    const viewed = this.#viewed;
    const status = viewed ? [statusRow(viewed, this.#bench, this.#asking.size > 0, scene)] : [];
    const remark = notice ? paragraph(notice.text, width - 6, theme.fg[notice.tone]) : [];
    // Under a question there is little height, and the notice gives way to the frame.
    const most = Math.max(1, Math.min(MAX_NOTICE_ROWS, height - status.length - MIN_FRAME_ROWS));
    const cut = remark.length > most ? [span(" …", theme.fg.faint)] : [];
    const under = [
      ...remark.slice(0, most).map((row, y) => [gap(2), ...row, ...(y === most - 1 ? cut : [])]),
      ...status,
    ];
    const room = { ...scene, width: width - BOX_MARGINS, height: Math.max(0, height - 2 - under.length) };
    this.#inside = { top: top + 1, height: room.height };
    const rows = viewed
      ? this.#bench.view.render(viewed, room, (cells) => this.#runTabs(viewed, { ...scene, width: cells }))
      : this.#listRows(room);
    const framed = room.height ? box({ rows }, width, theme.fg.border, this.#labels(scene)).rows : [];
    return { rows: padded([...framed, ...under], height) };
  }

  get #cwd(): string {
    return this.#parts.ui.progress.session?.cwd ?? ".";
  }

  /** Set if it is what shows. */
  get #viewed(): Viewed | undefined {
    return this.#sessions ? undefined : this.#bench.viewed;
  }

  get #list(): List {
    return this.#lists[this.#sessions ? "sessions" : "workflows"];
  }

  get #actions(): Action[] {
    if (!this.#sessions) return this.#bench.actions;
    const session = this.#sessions[this.#list.index];
    if (!session) return [];
    const remove = (): void => {
      if (this.#bench.viewed?.target.sessionId === session.id && this.#bench.live?.session.id !== session.id)
        this.#bench.viewed = undefined;
      this.#engine.send({ type: "delete_session", sessionId: session.id });
    };
    const items = [{ label: words.ask.keep }, { label: words.keys.remove, danger: true, run: remove }];
    const spec = { title: words.ask.remove(session.runs.length), body: session.title, items };
    return [
      { key: "d", label: words.keys.remove, run: (): void => void pick(this.#parts.ui, spec, { private: true }) },
    ];
  }

  #goBack(): void {
    if (this.#sessions) this.#sessions = undefined;
    else if (!this.#bench.viewed) this.hide();
    else {
      this.#bench.viewed = undefined;
      this.#engine.send({ type: "list", cwd: this.#cwd });
    }
  }

  #openChosen(): void {
    const { index } = this.#list;
    const [bench, workflow] = [this.#bench, this.#listed.workflows[index]];
    // The workflow that is running opens at its run.
    const live = !this.#sessions && bench.live?.session.workflow.path === workflow?.path ? bench.live : undefined;
    if (live) this.#engine.send({ type: "list_sessions" });
    const session = live ? this.#sessions?.find(({ id }) => id === live.session.id) : this.#sessions?.[index];
    if (session)
      bench.open({ workflow: session.workflow, cwd: session.cwd, sessionId: session.id }, session.title, session.runs);
    else if (workflow && !this.#sessions) bench.open({ workflow, cwd: this.#cwd }, workflow.title || workflow.id, []);
    this.#sessions = undefined;
  }

  #listRows({ width, height, theme }: Scene): Row[] {
    const sessions = this.#sessions;
    const listing = sessions
      ? sessionListing(sessions, width, theme, this.#parts.ui.env.HOME)
      : workflowListing(this.#listed, width, theme);
    return this.#list.render(listing, width, height, theme, () => this.#openChosen());
  }

  #runTabs(viewed: Viewed, { width, theme, spinner }: Scene): Row {
    if (!viewed.runs.length) return [];
    const tabs = viewed.runs.map(({ id, outcome }, at) => {
      const isLive = id === this.#bench.live?.header.id;
      return {
        label: `${at + 1}`,
        mark: outcomeMark(isLive ? undefined : outcome, isLive && this.work?.state === "working" ? spinner : "●"),
      };
    });
    return strip([...tabs, { label: words.newRun }], runIndex(viewed), width, theme, (index) =>
      this.#bench.showRun(index),
    );
  }

  #labels({ width, theme }: Scene): BoxLabels {
    const viewed = this.#viewed;
    const room = width - BOX_MARGINS - 2;
    const { list } = words;
    const here = viewed?.title ?? (this.#sessions && list.sessions);
    const parent = onClick([span(list.title, theme.fg.faint), span(" › ", theme.fg.faint)], () => this.#goBack());
    const overflow = viewed ? this.#bench.view.overflow : "";
    const place = printableLine(fromHome(viewed?.target.cwd ?? this.#cwd, this.#parts.ui.env.HOME));
    return {
      title: here ? [...parent, span(clip(printableLine(builtIn.say(here)), room - 12))] : [span(list.title)],
      bottomLeft: overflow ? [span(overflow, theme.fg.primary)] : [],
      bottomRight: [span(clip(place, room - 10, "start"), theme.fg.muted)],
    };
  }
}

function runIndex({ runs, run }: Viewed): number {
  return run ? runs.findIndex(({ id }) => id === run.header.id) : runs.length;
}
