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
  manuals: {
    new: { about: "The present session is kept, and /resume or F1 brings it back. A running turn is interrupted." },
    clear: { about: "Asks first, since the session cannot be brought back. Your project's files stay as they are." },
    resume: {
      about: "Opens a session with its own directory, agent and model. Workflow sessions are passed over.",
      options: { id: "The session to open. Without one, the latest other session" },
    },
    fork: {
      about:
        "Copies the whole conversation into a new session, and asks whether to switch to it. Both work on the same files.",
    },
    rename: {
      about: "A title of your own stops the automatic one. Clearing it brings that back.",
      options: { title: "Applied at once. Without one, the title editor opens" },
    },
    sessions: { about: "Lists your sessions, to search, sort, open or delete them. F1 does the same." },
    chdir: {
      about: "Keeps the conversation, and reads the new directory's settings and memory files.",
      options: { path: "An existing folder, absolute or relative to this one. Without one, a picker opens" },
    },
    diff: {
      about:
        "Shows each file that was added, changed or deleted in this session, line by line. It takes in what commands changed.",
    },
    rollback: {
      about:
        "Alone, it opens a picker, where you can choose to keep the files as they are. With a number it runs at once and restores files too. /redo undoes it.",
      options: { N: "Take back the latest N turns", "to N": "Keep turns 1 to N. 0 goes back to the start" },
    },
    redo: {
      about: "Brings back the turns and files of the last rollback, as long as the conversation has not gone on.",
    },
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
