import { count } from "./count.ts";

export const undo = {
  doubts: {
    during: "changed while a command ran",
    between: "also changed outside this session",
    since: "changed outside this session",
    cut: "changed around a crash",
  },
  obstacles: {
    large: "too large to keep a copy of",
    unreadable: "could not be read",
    unseen: "was ignored or elsewhere before",
    missing: "its saved copy is missing",
    git: "inside .git",
    in_the_way: "something else is in its place",
  },
  cannot: (why: string): string => `cannot be restored: ${why}`,
  loading: "Reading…",
  diff: {
    title: "Changes",
    sessionTitle: "Changes in this session",
    none: "No file has been changed.",
    place: (number: number, all: number): string => `${number} of ${count(all, "file")}`,
    binary: "This is not a text file.",
    noCopy: "There is no copy to compare with.",
    sameText: "No line differs.",
    modes: (before: string, now: string): string => `Mode ${before} → ${now}`,
    sensitive: "This file may hold secrets. Enter shows it, and guests who cannot type will not see it.",
    hints: { file: "File", scroll: "Scroll", show: "Show", close: "Close" },
  },
  rollback: {
    title: "Rollback",
    redoTitle: "Redo",
    choose: "Go back to before",
    noTurns: "There is nothing to roll back: this session has no turns.",
    discards: (turns: number, keep: number): string =>
      `Takes back ${count(turns, "turn")}${keep ? ` and keeps ${keep}` : ", to the start"}.`,
    returns: (turns: number): string => `Brings back ${count(turns, "turn")}.`,
    noFiles: "No file changes.",
    actions: { added: "delete", modified: "restore", deleted: "recreate", none: "leave" },
    restore: (amount: number): string => `Restore ${count(amount, "file")}`,
    doubtful: (amount: number): string => `Also ${amount} that may hold someone else's work`,
    buttons: { diff: "Diff", rollback: "Roll back", redo: "Redo", cancel: "Cancel" },
    hints: { turn: "Turn", next: "Next", press: "Choose", close: "Cancel" },
  },
};
