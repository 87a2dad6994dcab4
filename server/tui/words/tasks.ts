import { count } from "./count.ts";

export const tasks = {
  tab: { title: "Tasks", empty: "The agent's to-do list and background commands will be shown here." },
  todos: {
    title: "To do",
    progress: (done: number, all: number): string => `${done} of ${all} done`,
  },
  sleep: { left: (time: string): string => `Waiting, ${time} left`, skip: "Skip the wait" },
  background: {
    summary: "List background commands, and stop them",
    manual: {
      about:
        "Shows each command that has gone on running, with its latest output. S stops one. Ctrl+B moves a running command there.",
    },
    title: "Background commands",
    move: "Background",
    none: "No command is running in the background.",
    running: (amount: number, names: string): string => `${count(amount, "background command")}: ${names}`,
    noOutput: "No output yet",
    ended: "Ended",
    stop: "Stop",
    stopping: "Stopping",
    close: "Close",
    confirm: (amount: number): string => `This stops ${count(amount, "background command")}`,
    keep: "Cancel",
    proceed: "Stop and go on",
  },
  ask: {
    title: "The agent asks",
    review: "Review",
    tab: (number: number): string => `Question ${number}`,
    own: "Your own answer",
    unanswered: "No answer",
    send: "Send answers",
    skip: "Don't answer",
    toggle: "Tick",
    next: "Next",
    choose: "Choose",
    move: "Other question",
    answer: "Answer",
    tabToAnswer: "Tab to answer",
    interrupt: "Interrupt",
  },
};
