import { version } from "../../../package.json";
import type { Row } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Feature } from "../ui.ts";
import { words } from "../words.ts";
import { gap, joinFitting, onClick, rowWidth, span, spread } from "./pieces.ts";
import type { Scene } from "./scene.ts";

const KEY_NAMES: Record<string, string> = {
  escape: "Esc",
  pageUp: "PgUp",
  pageDown: "PgDn",
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
};

export function keyName(key: string): string {
  return KEY_NAMES[key] ?? key.replace(/\b\w/g, (letter) => letter.toUpperCase());
}

export function header(scene: Scene): Row {
  const { width, theme, features } = scene;
  const badge = features.flatMap((feature) => {
    const own = feature.badge?.(scene) ?? [];
    return own.length ? [...own, gap(2)] : [];
  });
  const name = [span(words.name, theme.fg.primary, theme.bold), span(` ${version}`, theme.fg.faint)];
  const tabs = features.flatMap((feature) => feature.tabs?.(scene) ?? []);
  const right = width >= 30 ? badge : [];
  const before = Math.floor((width - rowWidth(name)) / 2);
  const fits = before > rowWidth(tabs) && before + rowWidth(name) + rowWidth(right) < width;
  const alone = tabs.length && rowWidth(tabs) + rowWidth(right) < width ? tabs : [gap(2), ...name];
  return spread(fits ? [...tabs, gap(before - rowWidth(tabs)), ...name] : alone, right, width);
}

function activityLabel({ theme: { fg }, progress: { activity, startedMs }, waiting, spinner, nowMs }: Scene): Row {
  if (activity.kind === "idle") {
    if (!activity.last || (activity.last === "done" && startedMs === undefined)) return [];
    const marks = { done: span("✓ ", fg.success), interrupted: span("■ ", fg.warning), failed: span("✗ ", fg.error) };
    return [marks[activity.last], span(words.status.outcome[activity.last], fg.muted)];
  }
  if (waiting) return [span(`? ${words.status.needsYou}`, fg.warning)];
  if (activity.kind !== "retry") return [span(`${spinner} ${words.status[activity.kind]}`, fg.primary)];
  const seconds = Math.max(0, Math.ceil((activity.untilMs - nowMs) / 1000));
  return [span(`${spinner} ${words.status.retry(seconds, activity.attempt, activity.maxAttempts)}`, fg.warning)];
}

export function statusBar(scene: Scene): Row {
  const { theme, progress, nowMs } = scene;
  const { session, startedMs, endedMs, calls, tokensPerSecond } = progress;
  if (!session) return [];
  const { status } = words;
  const width = scene.width - 4;
  const dot = span(" · ", theme.fg.faint);
  const quiet = (texts: (string | false)[]): Row[] =>
    texts.flatMap((text) => (text ? [[span(text, theme.fg.faint)]] : []));
  const label = activityLabel(scene);
  const click = (part: keyof NonNullable<Feature["clicks"]>): (() => void) | undefined =>
    scene.features.find(({ clicks }) => clicks?.[part])?.clicks?.[part];
  const agent = { ...span(session.agent, theme.fg.secondary, theme.bold), click: click("agent") };
  const nameRoom = width - agent.width - dot.width - (label.length > 0 ? rowWidth(label) + 3 : 0);
  const modelName = clip(session.model?.name ?? status.noModel, Math.min(40, nameRoom));
  const model = {
    ...span(modelName, theme.fg[session.model ? (session.model.bound ? "faint" : "muted") : "warning"]),
    click: click("model"),
  };
  const who = nameRoom >= 5 ? [agent, dot, model, gap(3)] : [];
  const figures = quiet([
    // Nothing ticks while the user is being asked, so a clock would stand still.
    startedMs !== undefined && !scene.waiting && status.elapsed(Math.floor(((endedMs ?? nowMs) - startedMs) / 1000)),
    calls > 0 && status.calls(calls),
    tokensPerSecond !== undefined && status.speed(tokensPerSecond),
  ]);
  const left = [...who, ...(label.length > 0 ? joinFitting([label, ...figures], dot, width - rowWidth(who)) : [])];
  const memory = session.memoryFiles.length;
  const loaded = [
    ...scene.features.flatMap((feature) => feature.figures?.(scene) ?? []),
    ...quiet([status.toolCount(session.toolCount)]).map((row) => onClick(row, click("tools"))),
    ...quiet([memory > 0 && status.memoryFiles(memory)]).map((row) => onClick(row, click("files"))),
  ];
  return [
    gap(2),
    ...spread(left.length > 0 ? left : label, joinFitting(loaded, dot, width - rowWidth(left) - 2), width),
  ];
}

/** As many hints as fit. Function keys stand on the right in their own order, so that they keep their places. */
export function footer({ width, theme, hints, press, waiting, dialog }: Scene): Row {
  const asking = waiting && dialog?.fullScreen ? [[span(`? ${words.status.needsYou}`, theme.fg.warning)]] : [];
  const space = width >= 130 ? 3 : 2;
  let room = width - 4 + space - rowWidth(asking.flat()) - space * asking.length;
  const items = hints.flatMap(({ key, label }) => {
    const row = onClick(
      [span(keyName(key), theme.fg.footerKey, theme.bold), span(` ${label}`, theme.fg.footerText)],
      () => press(key),
    );
    room -= rowWidth(row) + space;
    return room >= 0 ? [{ row, number: Number(/^f(\d+)$/.exec(key)?.[1] ?? 0) }] : [];
  });
  const joined = (rows: Row[]): Row => joinFitting(rows, gap(space), width);
  const numbered = items.filter(({ number }) => number).sort((a, b) => a.number - b.number);
  const left = joined(items.flatMap(({ number, row }) => (number ? [] : [row])));
  return [gap(2), ...spread(left, joined([...numbered.map(({ row }) => row), ...asking]), width - 4)];
}

/** The directory and the branch. A long directory loses its start, which says the least. */
export function placeLabel({ place, theme }: Scene, width: number): Row {
  if (!place || width < 6) return [];
  const branch = clip(place.branch ?? "", Math.max(Math.floor(width / 3), width - widthOf(place.directory) - 3));
  const tail = branch && width >= 18 ? [span(" · ", theme.fg.faint), span(branch, theme.fg.accent)] : [];
  return [span(clip(place.directory, width - rowWidth(tail), "start"), theme.fg.muted), ...tail];
}
