import { count } from "./count.ts";

export const sessions = {
  commands: {
    new: "Start a new session",
    clear: "Delete this session and start a new one",
    resume: "Go back to the latest other session",
    fork: "Copy this session, to try another way",
    rename: "Set this session's title",
    sessions: "Browse, search and delete sessions",
    chdir: "Change the working directory",
    diff: "See what this session has changed",
    rollback: "Take back turns and their changes",
    redo: "Undo the last rollback",
  },
  hint: "Sessions",
  busy: (command: string): string => `The agent is working. Let it finish or interrupt it, then use /${command}.`,
  rollbackUsage: "Use /rollback, /rollback N to take back N turns, or /rollback to N to keep the first N.",
  undone: (isRedo: boolean, turns: number, restored: number, left: number): string =>
    [
      `${isRedo ? "Brought back" : "Rolled back"} ${count(turns, "turn")}${restored ? ` and ${count(restored, "file")}` : ""}.`,
      left ? ` ${count(left, "file")} left untouched.` : "",
      isRedo ? "" : " /redo undoes this.",
    ].join(""),
};
