import type { GraphNode } from "../../workflows/graph/graph.ts";
import type { WorkflowEvent } from "../../workflows/protocol.ts";
import type { Activation, Attempt } from "../../workflows/story.ts";
import type { Row } from "../screen/frame.ts";
import type { Theme } from "../theme.ts";
import type { PanePointer, TranscriptPane } from "../transcript/pane.ts";
import { createTranscript } from "../transcript/transcript.ts";
import type { Ui } from "../ui.ts";
import type { Scene } from "../views/scene.ts";
import { stepsOf } from "../views/scroll.ts";
import { workflow as words } from "../words/workflow.ts";
import { type Page, Pager } from "./pager.ts";
import { codeParts, plainParts, problemParts, textPage } from "./parts.ts";
import { traitsOf } from "./standing.ts";
import type { Send, ViewedRun } from "./viewed.ts";

export type NodeTab = keyof typeof words.nodeTabs;

/** One attempt in one round of a node. */
export interface Episode {
  activation: Activation;
  attempt?: Attempt;
  label: string;
}

export function episodesOf(node: GraphNode, run: ViewedRun | undefined): Episode[] {
  return (run?.story.activations(node.id) ?? []).flatMap((activation) => {
    const { attempts, iteration } = activation;
    return (attempts.length ? attempts : [undefined]).map((attempt, at) => {
      const names = [node.loop !== undefined && words.round(iteration), attempts.length > 1 && words.attempt(at + 1)];
      return { activation, attempt, label: names.filter(Boolean).join(" · ") };
    });
  });
}

export function tabsOf({ kind }: GraphNode): NodeTab[] {
  if (kind === "join") return ["output", "data"];
  return [
    "output",
    "input",
    "data",
    ...(kind === "loop" ? [] : ([kind === "agent" ? "transcript" : "progress"] as const)),
  ];
}

/** The tab that says the most just now. */
export function liveliestTab(node: GraphNode, episode: Episode | undefined): NodeTab {
  const { activation, attempt } = episode ?? {};
  if (!attempt || attempt.problem || activation?.value) return "output";
  return node.kind === "agent" ? "transcript" : node.kind === "code" ? "progress" : "output";
}

/** The content of one of a node's tabs. */
export class NodeView {
  /** The one that it showed last. */
  tab: NodeTab = "output";
  readonly #ui: Ui;
  readonly #send: Send;
  readonly #pager: Pager;
  #watched: { transcript: string; pane: TranscriptPane; theme: Theme; isLive: boolean } | undefined;
  /** Set while it shows. */
  #pane: TranscriptPane | undefined;
  #height = 1;

  constructor(ui: Ui, send: Send) {
    [this.#ui, this.#send, this.#pager] = [ui, send, new Pager(() => ui.redraw())];
  }

  get text(): string | undefined {
    return this.#pane ? undefined : this.#pager.text;
  }

  get overflow(): string {
    return this.#pane ? "" : this.#pager.overflow;
  }

  apply(event: WorkflowEvent & { type: "transcript" | "agent" }): void {
    if (event.transcript !== this.#watched?.transcript) return;
    const { pane, isLive } = this.#watched;
    if (event.type === "agent") pane.apply(event.event);
    else {
      for (const entry of event.entries) pane.apply({ type: "entry", entry });
      if (!isLive) pane.apply({ type: "activity", activity: { kind: "idle" } });
    }
  }

  press(key: string): boolean {
    if (!this.#pane) return this.#pager.press(key);
    const lines = stepsOf(key, this.#height - 1);
    if (lines) this.scrollBy(lines);
    else if (key === "end") this.#pane.scrollToEnd();
    else if (key === "enter") this.#pane.toggleDetails();
    else return false;
    return true;
  }

  scrollBy(lines: number): void {
    (this.#pane ?? this.#pager).scrollBy(lines);
  }

  pointer(pointer: PanePointer): void {
    this.#pane?.pointer(pointer);
  }

  /** At most `height` rows. */
  render(
    { node, run, episode, tab }: { node: GraphNode; run?: ViewedRun; episode?: Episode; tab: NodeTab },
    { width, height, theme, spinner }: Pick<Scene, "width" | "height" | "theme" | "spinner">,
  ): Row[] {
    const transcript = tab === "transcript" ? episode?.attempt?.transcript : undefined;
    this.#pane = transcript && run ? this.#watch(transcript, run, theme) : undefined;
    [this.tab, this.#height] = [tab, height];
    if (this.#pane) return this.#pane.render(width, height, spinner).map((text) => [{ text, width }]);
    const id = [run?.header.id, node.id, episode?.label, tab].join();
    return this.#pager.render(episode ? pageOf(id, episode, tab) : aboutPage(id, node), width, height, theme);
  }

  #watch(transcript: string, { address, isLive }: ViewedRun, theme: Theme): TranscriptPane {
    const ui = this.#ui;
    if (this.#watched?.transcript !== transcript) {
      const pane = createTranscript(theme, { redraw: () => ui.redraw(), copy: (text) => ui.copy(text) });
      this.#watched = { transcript, pane, theme, isLive };
      this.#send({ type: "watch", transcript, ...address });
    }
    if (this.#watched.theme !== theme) this.#watched.pane.setTheme(theme);
    this.#watched.theme = theme;
    return this.#watched.pane;
  }
}

function aboutPage(id: string, node: GraphNode): Page {
  const instructions = (node.kind === "agent" && node.instructionsSuffix) || "";
  return {
    id,
    versions: [node],
    parts: () => [...plainParts(traitsOf(node).join(" · "), "muted"), ...plainParts(instructions, "faint")],
  };
}

function pageOf(id: string, { activation, attempt }: Episode, tab: NodeTab): Page {
  const { state, input, attempts } = activation;
  const value = attempt === attempts.at(-1) && state !== "skipped" ? activation.value : undefined;
  const remark = state === "running" ? words.notYet : words.nothing;
  if (tab === "output") return textPage(id, value?.text, remark, attempt?.problem);
  if (tab === "input") return textPage(id, input?.text, words.nothing);
  if (tab === "data" && value?.data !== undefined) {
    const text = (): string => JSON.stringify(value.data, undefined, 2);
    return { id, versions: [value], text, parts: () => codeParts(text(), "data.json") };
  }
  if (tab !== "progress" || !(attempt?.progress.length || attempt?.printed))
    return textPage(id, undefined, remark, attempt?.problem);
  const { progress, printed, problem } = attempt;
  return {
    id,
    versions: [progress.length, printed, problem],
    isLog: true,
    text: () => [...progress, printed].join("\n"),
    parts: () => [...plainParts(progress.join("\n")), ...plainParts(printed, "muted"), ...problemParts(problem)],
  };
}
