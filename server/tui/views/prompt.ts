import { printableLine } from "../../base/printable.ts";
import type { Block, Row } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import { inBrief } from "../words/problems.ts";
import { words } from "../words.ts";
import { field } from "./field.ts";
import { BOX_MARGINS, box, button, gap, onClick, paragraph, rowWidth, span, spread } from "./pieces.ts";
import type { Notice, Scene } from "./scene.ts";

const MAX_CAUSE_ROWS = 3;
const MAX_QUEUE_ROWS = 3;
const MAX_SUGGESTION_ROWS = 8;
const MAX_LABEL_CELLS = 32;

function actionButton({ theme, progress, composer, act }: Scene): Row {
  const { buttons } = words;
  const make = (
    label: string,
    colour: "primary" | "warning" | "faint",
    lit: boolean,
    action: "submit" | "interrupt",
  ): Row => onClick([button(label, theme.fg[colour], lit, theme)], () => act(action));
  if (composer.isShellCommand) return make(buttons.run, "warning", true, "submit");
  if (!composer.draft.isEmpty) return make(buttons.send, "primary", true, "submit");
  if (progress.busy) return make(buttons.interrupt, "warning", false, "interrupt");
  if (!progress.unfinished) return make(buttons.send, "faint", false, "submit");
  return make(progress.unfinished === "failed" ? buttons.retry : buttons.continue, "primary", true, "submit");
}

export function input(scene: Scene, maxRows: number, boxed: boolean): Block {
  const { theme, composer, progress, dialog, act } = scene;
  const inner = scene.width - (boxed ? BOX_MARGINS : 0);
  const focused = !dialog?.hasKeyboard && !scene.sidebar.hasKeyboard;
  const colour = theme.fg[composer.isShellCommand ? "warning" : "primary"];
  const action = inner >= 30 ? actionButton(scene) : [];
  const mark = span("❯ ", focused ? colour : theme.fg.faint, theme.bold);
  const { rows, caret, above, below } = field(composer.draft, theme, {
    width: inner - mark.width - rowWidth(action) - 1,
    maxRows,
    placeholder: progress.busy ? words.input.placeholderBusy : words.input.placeholder,
    focus: () => act("focus_input"),
  });
  const body = {
    rows: rows.map((row, y) =>
      spread([y === 0 ? mark : gap(mark.width), ...row], y === rows.length - 1 ? action : [], inner),
    ),
    caret: focused ? { x: caret.x + mark.width, y: caret.y } : undefined,
  };
  if (!boxed) return body;
  const more = (arrow: string, amount: number): Row => (amount > 0 ? [span(`${arrow} ${amount}`, theme.fg.faint)] : []);
  const border = focused ? colour : theme.fg.border;
  return box(body, scene.width, border, {
    title: more("↑", above),
    bottomLeft: more("↓", below),
    bottomRight: composer.isShellCommand ? [span(words.shell.about, theme.fg.muted)] : [],
  });
}

function queue({ width, theme, progress, act }: Scene): Row[] {
  const shown = progress.queue.slice(-MAX_QUEUE_ROWS);
  const hidden = progress.queue.length - shown.length;
  return shown.map(({ text: message }, index) => {
    const label = index === 0 && hidden > 0 ? `${words.queue.label} ${words.queue.earlier(hidden)}` : words.queue.label;
    const head = span(width >= 60 ? `↳ ${label}  ` : "↳ ", theme.fg.accent);
    const sendNow = onClick([button(words.queue.sendNow, theme.fg.accent, false, theme)], () => act("send_now"));
    const tail = index === shown.length - 1 ? sendNow : [];
    const text = clip(printableLine(message.slice(0, 2 * width)), width - 5 - head.width - rowWidth(tail));
    return [gap(2), ...spread([head, span(text, theme.fg.muted)], tail, width - 4)];
  });
}

function suggestions({ width, height, theme, composer, suggestions: all, act }: Scene): Row[] {
  const typed = composer.draft.outline;
  const selected = composer.selectedAmong(all);
  const most = Math.max(1, Math.min(MAX_SUGGESTION_ROWS, height - 12));
  const first = Math.max(0, Math.min(selected - (most >> 1), all.length - most));
  // On a narrow screen the summary needs the room more than the usage does.
  const widest = Math.max(
    ...all.map(({ label, usage }) => widthOf(usage && width >= 80 ? `${label} ${usage}` : label)),
  );
  const column = Math.min(Math.floor(width * 0.4), MAX_LABEL_CELLS, widest + 3);
  const wheel = (lines: number): void => composer.moveAmong(all, lines);
  return all.slice(first, first + most).map((suggestion, index) => {
    const { label, usage, summary, current, partial, replaces } = suggestion;
    const chosen = first + index === selected;
    const mark = span(
      chosen ? " › " : current ? " ○ " : "   ",
      theme.fg[current && !chosen ? "faint" : "primary"],
      theme.bold,
    );
    const name = span(clip(label, width - 8), theme.fg[current && !chosen ? "faint" : "primary"], theme.bold);
    const rest = span(usage && width >= 80 ? clip(` ${usage}`, column - name.width - 2) : "", theme.fg.faint);
    const head = [mark, name, rest, gap(Math.max(2, column - name.width - rest.width))];
    const place = index === 0 && all.length > most ? [span(` ${selected + 1}/${all.length} `, theme.fg.faint)] : [];
    const about = clip(summary, width - 3 - rowWidth(head) - rowWidth(place), replaces ? "start" : "end");
    const row = spread(
      [...head, span(about, theme.fg[chosen ? "foreground" : current ? "faint" : "muted"])],
      place,
      width - 2,
    );
    const click = (): void => {
      // A key may have come between the frame and the click.
      if (composer.draft.outline !== typed) return;
      composer.accept(suggestion);
      if (!partial) act("submit");
    };
    return [
      gap(1),
      ...row.map((piece) => ({ ...piece, click, wheel, style: chosen ? theme.bg.userMessage : theme.bg.surface })),
    ];
  });
}

/** What sits just above the input: why a request is being retried, queued messages, a notice and suggestions. */
export function aboveInput(scene: Scene): Row[] {
  const { notice, width, theme } = scene;
  const { activity } = scene.progress;
  const remark = ({ text, tone }: Notice): Row[] =>
    paragraph(text, Math.max(1, width - 4), theme.fg[tone]).map((row) => [gap(2), ...row]);
  const cause = activity.kind === "retry" ? remark({ text: inBrief(activity.problem), tone: "warning" }) : [];
  return [...cause.slice(0, MAX_CAUSE_ROWS), ...queue(scene), ...(notice ? remark(notice) : []), ...suggestions(scene)];
}
