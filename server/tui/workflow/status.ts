import type { Row } from "../screen/frame.ts";
import { duration } from "../transcript/text.ts";
import { button, gap, joinFitting, onClick, rowWidth, span, spread } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { workflow as words } from "../words/workflow.ts";
import { type Mark, outcomeMark, stateMark } from "./marks.ts";
import type { Viewed } from "./viewed.ts";
import type { Workbench } from "./workbench.ts";

function headline({ run, inspection }: Viewed, bench: Workbench, isAsking: boolean, spinner: string): [Mark, string] {
  if (bench.isStarting) return [stateMark("running", spinner), words.starting];
  if (!run) {
    const { state } = inspection;
    const marks: Record<typeof state, Mark> = {
      untrusted: ["!", "warning"],
      loading: ["○", "faint"],
      ready: ["○", "muted"],
      broken: ["✗", "error"],
    };
    return [marks[state], words.inspections[state]];
  }
  const { ending } = run.story;
  if (ending) return [outcomeMark(ending.outcome, spinner), words.outcomes[ending.outcome]];
  if (!run.isLive) return [["●", "primary"], words.elsewhere];
  if (isAsking) return [["?", "warning"], words.needsYou];
  const state = bench.stuck.length ? "awaiting_retry" : "running";
  return [stateMark(state, spinner), words.states[state]];
}

function figuresOf({ run }: Viewed, isTicking: boolean, nowMs: number): string[] {
  const { story } = run ?? {};
  if (!story?.graph) return [];
  const steps = story.graph.nodes.filter(({ kind, loop }) => kind !== "join" && loop === undefined);
  const done = steps.filter(({ id }) => /done|skipped/.test(story.activations(id)[0]?.state ?? "")).length;
  // Nothing ticks while the user is being asked, so a clock would stand still.
  const untilMs = isTicking ? nowMs : story.ending?.at;
  return [words.finished(done, steps.length), ...(untilMs ? [duration(Math.max(0, untilMs - story.beganMs))] : [])];
}

/** How the run on show stands, and buttons for what can be done about it. */
export function statusRow(
  viewed: Viewed,
  bench: Workbench,
  isAsking: boolean,
  { width, theme, spinner, nowMs, dialog }: Scene,
): Row {
  const [[mark, role], label] = headline(viewed, bench, isAsking, spinner);
  const isTicking = viewed.run?.isLive === true && !isAsking && !bench.stuck.length;
  const buttons = (dialog ? [] : bench.actions).flatMap(({ key, label, run }, at) => [
    gap(1),
    ...onClick([button(label, theme.fg[key === "x" ? "muted" : "primary"], at === 0 && key !== "x", theme)], run),
  ]);
  const figures = figuresOf(viewed, isTicking, nowMs).map((text) => [span(text, theme.fg.faint)]);
  const room = width - 4 - rowWidth(buttons);
  const left = joinFitting([[span(`${mark} ${label}`, theme.fg[role])], ...figures], span(" · ", theme.fg.faint), room);
  return [gap(2), ...spread(left, buttons, width - 4)];
}
