import { count } from "./count.ts";

/** As in 950, 9.5k, 95k and 1.2M. */
export function short(tokens: number): string {
  const [amount, unit] = tokens >= 999_500 ? [tokens / 1e6, "M"] : tokens >= 1000 ? [tokens / 1000, "k"] : [tokens, ""];
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))}${unit}`;
}

export const context = {
  compact: "Summarise older turns to make room",
  manual: {
    about:
      "Replaces all but the latest turns with a summary, as icode does by itself when the window fills. They stay in the session.",
    options: { instruction: "What the summary should keep, or dwell on" },
  },
  tab: {
    title: "Context",
    window: "Context window",
    used: "Used",
    free: "Free",
    size: "Size",
    usage: "Token Usage",
    input: "Input",
    cached: "Cached",
    output: "Output",
  },
  used: (percent: number, window: number): string => `${percent}% of ${short(window)}`,
  cached: (tokens: number): string => `${short(tokens)} cached`,

  compressed: (from: number, to: number): string => `Compressed ${from < to ? `turns ${from}–${to}` : `turn ${to}`}`,
  saved: (before: number, after: number): string => `${short(before)} → ${short(after)} tokens`,
  summary: "Summary",
  lastWords: "Last Words",
  trimmed: "Older tool use was trimmed.",
  rolledBack: (turns: number): string => `Rolled back ${count(turns, "turn")}`,

  smallWindow: "The model's window is smaller than its profile says",
  windows: (name: string, assumed: number, served: number): string =>
    `${name} is set to ${count(assumed, "token")}, but its server takes ${count(served, "token")}.`,
  later: "Not now",
  laterDetail: "Go by the smaller size for this session",
  setWindow: (tokens: number): string => `Set it to ${count(tokens, "token")}`,
  setWindowDetail: "Saves the profile and carries on",
};
