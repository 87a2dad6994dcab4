import { type Level, log } from "../../base/log.ts";

// The log is short, and one talkative server must not push all else out of it.
const MAX_LINES_A_MINUTE = 100;

export type Diary = (level: Level, text: string) => void;

/** Writes what one server says to the log. */
export function diaryOf(name: string): Diary {
  let [minute, lines] = [0, 0];
  return (level, text) => {
    const now = Math.floor(Date.now() / 60_000);
    [minute, lines] = [now, now === minute ? lines + 1 : 1];
    if (lines < MAX_LINES_A_MINUTE) log.write(level, "mcp", `${name}: ${text}`);
    else if (lines === MAX_LINES_A_MINUTE)
      log.write("warning", "mcp", `${name}: says too much. Some of it is left out.`);
  };
}
