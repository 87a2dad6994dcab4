import { shorten } from "../../base/printable.ts";
import type { ToolKind, ToolView } from "../../tools/result.ts";
import { clip } from "../screen/width.ts";
import { countLines } from "../screen/wrap.ts";
import type { Role } from "../theme.ts";
import { todoMarks } from "../views/tasks.ts";
import { tasks } from "../words/tasks.ts";
import { transcript as words } from "../words/transcript.ts";
import type { ToolCard } from "./blocks.ts";
import { cellsOf, spaces } from "./cells.ts";
import { diffParts } from "./diff.ts";
import { type Look, MARGIN, measured, ornament, type Part, type Row, SPINNER, type Span } from "./row.ts";
import { duration, PIECE_LENGTH, textParts } from "./text.ts";
import { type Gutter, wrap } from "./wrap.ts";

const OUTPUT_ROWS = 6;
/** A person runs a command in order to read its output. */
const OWN_OUTPUT_ROWS = 20;
const LINK_ROWS = 3;
const DIFF_LINES = 24;
const LONGEST_TARGET = 20_000;
const LONGEST_DIFF_LINE = { folded: 400, expanded: 10_000 };
/** Anything quicker felt instant, and its time is noise. */
const NOTABLE_MS = 500;

const marks: Record<ToolCard["state"], [mark: string, role: Role]> = {
  pending: ["○", "faint"],
  waiting: ["?", "warning"],
  running: [SPINNER, "primary"],
  ok: ["✓", "success"],
  failed: ["✗", "error"],
  declined: ["✗", "warning"],
  interrupted: ["■", "warning"],
};

const QUIET_KINDS = new Set<ToolKind>([
  "filesystem.read",
  "search",
  "doc_converter",
  "web_fetch",
  "sleep",
  "todo",
  "context",
]);

/** Reads and searches take one line, and stack without a gap. */
export function isQuiet({ label }: ToolCard): boolean {
  return QUIET_KINDS.has(label.kind);
}

function wordFor(group: Record<string, string>, key: string): string | undefined {
  return Object.hasOwn(group, key) ? group[key] : undefined;
}

/** A sub-agent goes by its tool's name: `explore_agent` is "Explore agent". */
function verbOf({ name, label, own }: ToolCard): string {
  if (own) return clip(words.ran(own.from), 24);
  const plain = label.kind === "sub_agent" ? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ") : name;
  return wordFor(words.verbsByTool, name) ?? wordFor(words.verbs, label.kind) ?? clip(plain, 24);
}

function facts({ state, result, durationMs, label }: ToolCard): [text: string, role: Role][] {
  const [[, role], word] = [marks[state], wordFor(words.states, state)];
  const view = result?.view;
  const facts: [string, Role][] = [];
  if (view?.kind === "diff" && view.added) facts.push([`+${view.added}`, "success"]);
  if (view?.kind === "diff" && view.removed) facts.push([`−${view.removed}`, "error"]);
  if (view?.kind === "summary" && view.summary) facts.push([clip(words.summary(view.summary), 40), "faint"]);
  if (view?.kind === "links") facts.push([words.results(view.links.length), "faint"]);
  if (view?.kind === "agent" && view.calls) facts.push([words.calls(view.calls), "faint"]);
  if (view?.kind === "todos") {
    const done = view.todos.filter(({ status }) => status === "completed").length;
    facts.push([tasks.todos.progress(done, view.todos.length), "faint"]);
  }
  if (result?.edited) facts.push([words.edited, "warning"]);
  if (view?.kind === "command" && view.backgroundPid) facts.push([words.background, "accent"]);
  if (view?.kind === "command" && view.exitCode)
    facts.push([words.exit(view.exitCode), state === "ok" ? "faint" : role]);
  else if (word) facts.push([word, role]);
  // The time that a person took says nothing of the tool.
  if (durationMs >= NOTABLE_MS && state !== "declined" && label.kind !== "ask_user")
    facts.push([duration(durationMs), "faint"]);
  return facts;
}

function header(card: ToolCard, expanded: boolean, { width, theme }: Look): Row[] {
  const [mark, role] = marks[card.state];
  const quiet = isQuiet(card);
  const verb = verbOf(card);
  const after: Span[] = facts(card).map(([text, role], index) => ({
    text: `${index ? " " : "  "}${text}`,
    style: theme.fg[role],
  }));
  const room = width - MARGIN - cellsOf(verb) - 1;
  const beside = after.reduce((left, { text }) => left - cellsOf(text), room);
  const isPath = card.label.kind.startsWith("filesystem") || card.label.kind === "doc_converter";
  // Answers come with their questions.
  const source = card.result?.view?.kind === "answers" ? "" : (card.result?.edited ?? card.label.target);
  const whole = shorten(source, LONGEST_TARGET).trim();
  // Where the facts would squeeze the target out, they go below it.
  const target = expanded
    ? whole
    : clip(whole.replace(/\r?\n\s*/g, " ↵ "), beside < 16 ? room : beside, isPath ? "start" : "end");
  const spans = [
    { text: verb, style: quiet ? theme.fg.muted : theme.bold },
    { text: target && ` ${target}`, style: quiet ? theme.fg.muted : isPath ? theme.fg.secondary : undefined },
  ];
  const colour = theme.fg[quiet && card.state === "ok" ? "faint" : role];
  const gutter = { first: `${colour(mark)} `, rest: spaces(MARGIN), cells: MARGIN };
  const below = { ...gutter, first: "", rest: "", cells: 0 };
  const rows =
    expanded || cellsOf(target) <= beside
      ? wrap([...spans, ...after], width, gutter)
      : [...wrap(spans, width, gutter), ...(after.length ? wrap(after, width, below) : [])];
  if (rows[0]) rows[0].spins = card.state === "running";
  return rows;
}

function bar({ theme }: Look): Gutter {
  const lead = `${spaces(MARGIN)}${theme.fg.border("│")} `;
  return { first: lead, rest: lead, cells: MARGIN + 2 };
}

function outputRows(text: string, look: Look): Row[] {
  // A progress bar rewrites its line, and only what it wrote last would be left in a terminal.
  const lines = text.split("\n").map((line) => line.split("\r").findLast(Boolean) ?? "");
  return wrap([{ text: lines.join("\n"), style: look.theme.fg.muted }], look.width, bar(look));
}

/** A few rows from one end of the text, and a line that says there is more. */
function excerpt(text: string, end: "head" | "tail", complete: boolean, most: number = OUTPUT_ROWS): Part {
  return (look: Look): Row[] => {
    const reach = (most + 2) * look.width;
    const all = outputRows(end === "head" ? text.slice(0, reach) : text.slice(-reach), look);
    if (text.length <= reach && all.length <= most + 1) return all;
    const rows = end === "head" ? all.slice(0, most) : all.slice(-most);
    const hidden = complete ? countLines(text) - rows.filter((row) => !row.continues).length : 0;
    const label = hidden > 0 ? words[end === "head" ? "moreLines" : "earlierLines"](hidden) : "…";
    const more = ornament(bar(look).first + look.theme.fg.faint(clip(label, look.width - bar(look).cells)));
    return end === "head" ? [...rows, more] : [more, ...rows];
  };
}

/** A line of spans for each thing that a view lists. */
function listed(view: ToolView | undefined, expanded: boolean): Part[] | undefined {
  const line =
    (...pieces: [text: string, role: Role][]): Part =>
    (look: Look): Row[] => {
      const spans = pieces.map(([text, role]) => ({ text: text.slice(0, PIECE_LENGTH), style: look.theme.fg[role] }));
      return wrap(spans, look.width, bar(look));
    };
  if (view?.kind === "answers") {
    return view.answers.flatMap(({ question, answer }) => [
      line([question, "muted"]),
      line(["→ ", "faint"], answer ? [answer, "foreground"] : [tasks.ask.unanswered, "faint"]),
    ]);
  }
  if (view?.kind === "todos") {
    // The panel shows the list as it stands.
    return (expanded ? view.todos : []).map(({ status, content }) => {
      const { mark, colour, text } = todoMarks[status];
      return line([`${mark} `, colour], [content, text]);
    });
  }
  if (view?.kind !== "links" || expanded) return undefined;
  return view.links
    .slice(0, LINK_ROWS)
    .map(({ title, url }) => line([clip(title, 70), "muted"], [`  ${URL.parse(url)?.host}`, "faint"]));
}

function body(card: ToolCard, expanded: boolean): Part[] {
  const { result, state } = card;
  const view = result?.view;
  if (view?.kind === "diff") {
    const parts = diffParts(view, MARGIN, LONGEST_DIFF_LINE[expanded ? "expanded" : "folded"]).map(measured);
    if (expanded || parts.length <= DIFF_LINES + 1) return parts;
    const lines = view.hunks.reduce((sum, hunk) => sum + hunk.lines.length, view.omitted);
    const more: Part = ({ width, theme }: Look): Row[] => [
      ornament(spaces(MARGIN) + theme.fg.faint(clip(words.linesInAll(lines), width - MARGIN))),
    ];
    return [...parts.slice(0, DIFF_LINES), more];
  }
  const list = listed(view, expanded);
  if (list) return list.map(measured);
  let whole = result?.text ?? card.live;
  if (view?.kind === "command") whole = whole.replace(/\[exit_code: -?\d+\]\s*$/, "").trimEnd();
  // The last line tells the model how to stop it.
  if (view?.kind === "command" && view.backgroundPid && !expanded) whole = whole.slice(0, whole.lastIndexOf("\n") + 1);
  if (view?.kind === "agent" && expanded) whole = `${view.steps}\n${whole}`;
  const text = whole.trimEnd().replace(/^\n+/, "");
  if (!text) return [];
  if (expanded) return textParts(text, outputRows);
  if (view?.kind === "agent") return [excerpt(text, "head", true)];
  const ran = view?.kind === "command" || (card.label.kind === "shell" && state === "interrupted");
  if (ran || !result) return [excerpt(text, "tail", result !== undefined, card.own && OWN_OUTPUT_ROWS)];
  // The header has said it all, unless there is a reason for a failure to give.
  const said = state === "ok" ? isQuiet(card) || view !== undefined : state !== "failed";
  return said ? [] : [excerpt(text, "head", true)];
}

export function cardParts(card: ToolCard, expanded: boolean): Part[] {
  return [(look: Look): Row[] => header(card, expanded, look), ...body(card, expanded)];
}
