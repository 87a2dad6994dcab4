import { printableLine } from "../../base/printable.ts";
import type { RunEvent } from "../../workflows/events.ts";
import type { GraphNode } from "../../workflows/graph/graph.ts";
import type { Point, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Mouse } from "../terminal/decoder.ts";
import type { Ui } from "../ui.ts";
import { airIf, gap, onClick, padded, rowWidth, span, spread } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { within } from "../views/scroll.ts";
import { workflow as words } from "../words/workflow.ts";
import { GraphView } from "./graph-view.ts";
import { stateMark } from "./marks.ts";
import { episodesOf, liveliestTab, type NodeTab, NodeView, tabsOf } from "./node-view.ts";
import { Pager } from "./pager.ts";
import { pagesOf, type RunTab } from "./pages.ts";
import { Standing } from "./standing.ts";
import { strip, turned } from "./strip.ts";
import { graphOf, type Send, type Viewed } from "./viewed.ts";

const TABS: RunTab[] = ["graph", "info", "source", "input", "output"];
/** Fewer would not hold one node. */
const LEAST_GRAPH_ROWS = 3;
/** With its heading. */
const LEAST_PEEK_ROWS = 5;

type Room = Pick<Scene, "width" | "height" | "theme" | "spinner" | "nowMs">;

/** The inside of an open workflow: its tabs, its graph, and the details of a node. */
export class RunView {
  readonly node: NodeView;
  tab: RunTab = "graph";
  /** Set while the chosen node is open. `episode` is unset for the latest. */
  opened: { tab: NodeTab; episode?: number } | undefined;
  readonly #ui: Ui;
  readonly #pager: Pager;
  #graph: GraphView | undefined;
  /** Which of the tab's pages, or of the node's episodes, shows, and how many there are. */
  #choice = { index: 0, count: 1 };
  /** Until the user takes over, the view goes where the work is. */
  #follows = true;
  /** The rows that the graph, and the text under or in place of it, took in the last frame. */
  #areas = { graph: { top: 0, height: 0 }, text: { top: 0, height: 0 } };
  #press: (Point & { area: "graph" | "text"; hasMoved: boolean }) | undefined;

  constructor(ui: Ui, send: Send) {
    [this.#ui, this.node, this.#pager] = [ui, new NodeView(ui, send), new Pager(() => ui.redraw())];
  }

  get chosen(): GraphNode | undefined {
    return this.#graph?.chosen;
  }

  get showsGraph(): boolean {
    return this.tab === "graph" && !this.opened && this.#graph !== undefined;
  }

  get text(): string | undefined {
    return this.#reader.text;
  }

  get overflow(): string {
    return (this.showsGraph ? this.#graph : this.#reader)?.overflow ?? "";
  }

  get #reader(): NodeView | Pager {
    return this.opened || this.showsGraph ? this.node : this.#pager;
  }

  /** Another run, or the source, is now on show. */
  reset(viewed: Viewed, tab: RunTab = "graph"): void {
    this.#goTo(tab);
    this.#follows = true;
    const ending = viewed.run?.story.ending;
    if (ending) this.follow(viewed, ending);
  }

  follow(viewed: Viewed, event: RunEvent): void {
    const { story } = viewed.run ?? {};
    const graph = this.#graphFor(viewed);
    if (!this.#follows || !graph || !story || this.opened) return;
    if (event.type === "ended") {
      const stopped = graph.graph.nodes.findLast(({ id }) =>
        story.activations(id).some(({ state }) => state === "cancelled"),
      );
      graph.choose(event.node ?? stopped?.id ?? event.outputs[0]?.nodeId ?? "");
    } else if (event.type === "failed") graph.choose(event.node);
    else if (event.type === "started" || event.type === "finished") {
      // A loop is at work for as long as its body is, and a join for no time at all.
      for (const { node, input } of story.active) {
        if (!input || graph.isLoop(node)) continue;
        graph.choose(node);
        break;
      }
    }
  }

  /** A run that was only watched ends on its result. */
  showResult(): void {
    if (this.#follows && this.showsGraph) this.#goTo("output");
  }

  /** False for a key that is not its own. */
  press(key: string): boolean {
    const { opened, chosen } = this;
    const step = { tab: 1, "shift+tab": -1 }[key];
    if (step && opened && chosen) {
      const tabs = tabsOf(chosen);
      opened.tab = tabs[turned(tabs.indexOf(opened.tab), step, tabs.length)] as NodeTab;
    } else if (step) this.#goTo(TABS[turned(TABS.indexOf(this.tab), step, TABS.length)] as RunTab);
    else if (opened && key === "escape") this.opened = undefined;
    else if (this.showsGraph && key === "enter") this.#open();
    else if (this.showsGraph && this.#graph?.press(key)) this.#follows = false;
    else if (key === "left" || key === "right") this.#pick(this.#choice.index + (key === "left" ? -1 : 1));
    else return this.#reader.press(key);
    return true;
  }

  /** `mouse` counts from the view's top left cell. False if it is not over the graph or the text. */
  mouse(mouse: Mouse): boolean {
    const { x, y } = mouse;
    const areas = this.#areas;
    const over = (["graph", "text"] as const).find(
      (name) => y >= areas[name].top && y < areas[name].top + areas[name].height,
    );
    if (mouse.type === "wheel") {
      if (over) (over === "graph" ? this.#graph : this.#reader)?.scrollBy(mouse.lines);
      return over !== undefined;
    }
    if (mouse.action === "press") this.#press = over && { x, y, area: over, hasMoved: false };
    const press = this.#press;
    if (!press) return false;
    const inside = { x, y: y - areas[press.area].top };
    if (mouse.action === "release") this.#press = undefined;
    if (press.area === "text") {
      if (this.#reader === this.node) this.node.pointer({ action: mouse.action, ...inside });
    } else if (mouse.action === "drag") {
      this.#graph?.pan(press.x - x, press.y - y);
      Object.assign(press, { x, y, hasMoved: true });
      this.#follows = false;
    } else if (mouse.action === "release" && !press.hasMoved) this.#click(this.#graph?.nodeAt(inside));
    return true;
  }

  /** Exactly `height` rows. `runs` makes the tabs of the runs for the room that is left beside ours. */
  render(viewed: Viewed, room: Room, runs: (width: number) => Row): Row[] {
    const { width, height, theme } = room;
    const { run } = viewed;
    const graph = this.#graphFor(viewed);
    const standing = new Standing(run?.story, run?.isLive ? room.nowMs : undefined);
    const { chosen } = this;
    const air = airIf(height >= 18);
    this.#areas = { graph: { top: 0, height: 0 }, text: { top: 0, height: 0 } };
    if (this.opened && chosen) return padded(this.#nodeRows(viewed, chosen, standing, room), height);

    const labels = TABS.map((tab) => ({ label: words.tabs[tab] }));
    const tabs = strip(labels, TABS.indexOf(this.tab), width, theme, (index) => this.#goTo(TABS[index] as RunTab));
    const rows = [spread(tabs, runs(width - rowWidth(tabs) - 1), width), ...air];
    if (this.tab === "graph" && graph && chosen) {
      const left = height - rows.length;
      const wanted = graph.height + air.length;
      const graphRows = left >= 16 ? Math.min(wanted, left - LEAST_PEEK_ROWS) : Math.min(wanted, left - 1);
      // A node that has failed has something to say, even on a short screen.
      const hasProblem = standing.activation(chosen)?.attempts.at(-1)?.problem !== undefined;
      const spare = hasProblem && left >= 8 ? Math.min(graphRows, left - LEAST_PEEK_ROWS) : graphRows;
      const shown = spare < LEAST_GRAPH_ROWS ? 0 : spare;
      this.#areas.graph = { top: rows.length, height: shown };
      rows.push(...graph.render(width, shown, { ...room, standing }), this.#heading(chosen, standing, room));
      const episode = standing.activation(chosen) && episodesOf(chosen, run).at(-1);
      const peek = { node: chosen, run, episode, tab: liveliestTab(chosen, episode) };
      return this.#withText([...rows, ...airIf(height - rows.length >= 12)], room, (rest) =>
        this.node.render(peek, rest),
      );
    }
    const pages = pagesOf(this.tab, viewed, this.#ui.env.HOME);
    this.#choice = { index: within(this.#choice.index, pages.length), count: pages.length };
    const { index } = this.#choice;
    if (pages.length > 1)
      rows.push(
        strip(pages, index, width, theme, (picked) => this.#pick(picked)),
        ...air,
      );
    const { page } = pages[index] as (typeof pages)[number];
    return this.#withText(rows, room, (rest) => this.#pager.render(page, width, rest.height, theme));
  }

  #nodeRows({ run }: Viewed, node: GraphNode, standing: Standing, room: Room): Row[] {
    const { width, height, theme } = room;
    const opened = this.opened as NonNullable<RunView["opened"]>;
    const [tabs, episodes] = [tabsOf(node), episodesOf(node, run)];
    this.#choice = { index: within(opened.episode ?? episodes.length, episodes.length), count: episodes.length };
    const { index } = this.#choice;
    const labels = tabs.map((tab) => ({ label: words.nodeTabs[tab] }));
    const left = strip(labels, Math.max(0, tabs.indexOf(opened.tab)), width, theme, (picked) => {
      opened.tab = tabs[picked] as NodeTab;
    });
    const picker = episodes.length > 1 ? [strip(episodes, index, width, theme, (picked) => this.#pick(picked))] : [];
    const rows = [this.#heading(node, standing, room), left, ...picker, ...airIf(height >= 14)];
    return this.#withText(rows, room, (rest) =>
      this.node.render({ node, run, episode: episodes[index], tab: opened.tab }, rest),
    );
  }

  #withText(rows: Row[], room: Room, text: (rest: Room) => Row[]): Row[] {
    const height = room.height - rows.length;
    this.#areas.text = { top: rows.length, height };
    return padded([...rows, ...(height > 0 ? text({ ...room, height }) : [])], room.height);
  }

  #heading(node: GraphNode, standing: Standing, { width, theme, spinner }: Room): Row {
    const state = standing.state(node);
    const [mark, role] = stateMark(state, spinner);
    const round = node.loop === undefined ? 0 : standing.round(node.loop);
    const facts = [words.states[state], round > 1 && words.round(round), standing.time(node)]
      .filter(Boolean)
      .join(" · ");
    const lead = this.opened ? span("‹ ", theme.fg.primary) : span("─ ", theme.fg.border);
    const name = span(clip(printableLine(node.id), width >> 1), theme.bold);
    const left = [lead, span(`${mark} `, theme.fg[role]), name, span(`  ${facts}`, theme.fg.muted), gap(1)];
    const toggle = (): void => void this.press(this.opened ? "escape" : "enter");
    return onClick(
      spread(left, [], width, (cells) => span("─".repeat(cells), theme.fg.border)),
      toggle,
    );
  }

  #graphFor(viewed: Viewed): GraphView | undefined {
    const graph = graphOf(viewed);
    if (graph !== this.#graph?.graph) [this.#graph, this.opened] = [graph && new GraphView(graph), undefined];
    return this.#graph;
  }

  #goTo(tab: RunTab): void {
    [this.tab, this.opened, this.#choice] = [tab, undefined, { index: 0, count: 1 }];
  }

  #pick(index: number): void {
    const { count } = this.#choice;
    this.#choice.index = within(index, count);
    if (this.opened) this.opened.episode = index >= count - 1 ? undefined : this.#choice.index;
  }

  #open(): void {
    this.#follows = false;
    this.opened = { tab: this.node.tab };
  }

  #click(node: GraphNode | undefined): void {
    if (!node) return;
    this.#follows = false;
    if (node === this.chosen) this.#open();
    else this.#graph?.choose(node.id);
  }
}
