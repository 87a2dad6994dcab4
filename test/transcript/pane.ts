import { stripVTControlCharacters } from "node:util";
import type { AgentEvent } from "../../server/agent/protocol.ts";
import type { Reply } from "../../server/models/conversation.ts";
import type { Entry, NewEntry } from "../../server/sessions/entries.ts";
import type { CallLabel, DiffView, ToolResult } from "../../server/tools/result.ts";
import { loadWidths } from "../../server/tui/screen/width.ts";
import { createTheme } from "../../server/tui/themes.ts";
import { diffStretches } from "../../server/tui/transcript/diff.ts";
import type { RowAction } from "../../server/tui/transcript/row.ts";
import { createTranscript } from "../../server/tui/transcript/transcript.ts";

export const theme = createTheme("icode");

const stamped = (entry: NewEntry) => ({ id: 0, parent: null, author: "user", at: 0, ...entry }) as Entry;

export const prompt = (text: string) => stamped({ type: "prompt", text, midTurn: false });

export const reply = (text: string, rest: Partial<Reply> = {}, labels: CallLabel[] = []) =>
  stamped({ type: "reply", reply: { text, reasoning: "", calls: [], stop: "done", ...rest }, labels });

export const call = (name: string, kind: CallLabel["kind"], target: string) =>
  reply("", { calls: [{ id: "call", name, arguments: "{}" }] }, [{ kind, target }]);

export const started = stamped({ type: "tool_start", callId: "call" });

export const result = (result: ToolResult, durationMs = 0) =>
  stamped({ type: "tool_result", callId: "call", result, durationMs });

export const turnEnd = (outcome: "done" | "interrupted" | "failed", problem?: { message: string; detail?: string }) =>
  stamped({ type: "turn_end", outcome, problem: problem && { code: "test", ...problem }, durationMs: 64_000 });

export const diffOf = (hunks: DiffView["hunks"]): DiffView => ({
  kind: "diff",
  path: "a.ts",
  created: false,
  added: 1,
  removed: 1,
  omitted: 3,
  hunks,
});

export const plain = (line: string) => stripVTControlCharacters(line.replace(/\x1b\]8;;.*?\x1b\\/g, "")).trimEnd();

/** The pane alone, for what a terminal would make too slow to try by the thousand. */
export class Pane {
  copied: string[] = [];
  actions: RowAction[] = [];
  wantsFrame = false;
  pane = createTranscript(theme, {
    redraw: () => (this.wantsFrame = true),
    copy: (text) => this.copied.push(text),
    act: (action) => this.actions.push(action),
  });
  width: number;
  height: number;

  constructor(entries: Entry[] = [], width = 60, height = 30) {
    this.width = width;
    this.height = height;
    this.pane.apply({ type: "opened", entries } as unknown as AgentEvent);
  }

  add(...entries: Entry[]) {
    for (const entry of entries) this.pane.apply({ type: "entry", entry });
    return this;
  }

  stream(text: string) {
    this.pane.apply({ type: "delta", kind: "text", text });
    return this;
  }

  styled() {
    this.wantsFrame = false;
    return this.pane.render(this.width, this.height, "*");
  }

  /** Without the copy buttons. */
  lines() {
    return this.styled().map((line) => plain(line).replace(/ +(copy|❐)$/, ""));
  }

  text() {
    return this.lines().join("\n").trimEnd();
  }

  find(text: string) {
    const lines = this.lines();
    const y = lines.findIndex((line) => line.includes(text));
    if (y < 0) throw new Error(`"${text}" is not in\n${this.text()}`);
    return { x: lines[y].indexOf(text), y };
  }

  drag(from: { x: number; y: number }, to = from) {
    this.pane.pointer({ action: "press", ...from });
    this.pane.pointer({ action: "drag", ...to });
    this.pane.pointer({ action: "release", ...to });
    return this.copied.at(-1);
  }

  copyAll() {
    this.styled();
    return this.drag({ x: 0, y: 0 }, { x: this.width - 1, y: this.height - 1 });
  }
}

/** A reply as it is drawn, without the margin. */
export const shown = (markdown: string, width = 60) =>
  new Pane([reply(markdown)], width, 60).text().replace(/^ {2}/gm, "");

/** Resolves once Markdown, formulas, diagrams and the TypeScript grammar, which load on first use, are there. */
export async function loadRenderers() {
  await loadWidths();
  const entries = [reply("```ts\nconst a = 1;\n```\n$x^2$ &copy;\n```mermaid\ngraph LR\nA-->B\n```")];
  const signs = [theme.fg.accent("const"), "x²", "©", "▶"];
  await new Promise<void>((done) => {
    const redraw = () => signs.every((sign) => pane.render(40, 15, "*").join("").includes(sign)) && done();
    const pane = createTranscript(theme, { redraw, copy: () => {} });
    pane.apply({ type: "opened", entries } as unknown as AgentEvent);
    redraw();
  });
}

export function renderDiff(...args: Parameters<typeof diffStretches>): string[] {
  return diffStretches(...args).flatMap((make) => make().map(([{ text }]) => text));
}
