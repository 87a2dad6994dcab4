import type { Env } from "./home.ts";

export type Colours = "true" | "256" | "none";

export function detectColours(env: Env): Colours {
  if (env.NO_COLOR) return "none";
  return /^(truecolor|24bit)$/i.test(env.COLORTERM ?? "") || env.TERM?.endsWith("-direct") ? "true" : "256";
}

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** The nearest of xterm's fixed colours. */
export function nearestIndex(rgb: number[]): number {
  const mean = rgb.reduce((sum, channel) => sum + channel) / 3;
  const spread = Math.max(...rgb) - Math.min(...rgb);
  if (spread < 36) return mean > 243 ? 231 : 232 + Math.max(0, Math.min(23, Math.round((mean - 8) / 10)));
  const level = (channel: number): number =>
    CUBE_LEVELS.findLastIndex((value, index) => channel >= (value + (CUBE_LEVELS[index - 1] ?? 0)) / 2);
  return 16 + rgb.reduce((index, channel) => index * 6 + level(channel), 0);
}
