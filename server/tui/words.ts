import { approval } from "./words/approval.ts";
import { count } from "./words/count.ts";
import { setup } from "./words/setup.ts";

export { count };

/** All that the interface says outside the conversation. */
export const words = {
  name: "icode",
  newSession: "New session",
  scrolledUp: "↓ Latest",
  welcome: {
    tagline: "What shall we work on?",
    tips: ["Describe a change, paste an error", "or ask how the code works."],
  },
  status: {
    noModel: "No model",
    model: "Working",
    tools: "Running tools",
    compacting: "Compacting conversation",
    restoring: "Restoring",
    needsYou: "Waiting for you",
    outcome: { done: "Done", interrupted: "Interrupted", failed: "Failed" },
    retry: (seconds: number, attempt: number, most: number): string => `Retry ${attempt}/${most} in ${seconds}s`,
    elapsed: (seconds: number): string =>
      seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`,
    calls: (amount: number): string => count(amount, "call"),
    speed: (tokens: number): string => `${tokens} tok/s`,
    toolCount: (amount: number): string => count(amount, "tool"),
    memoryFiles: (amount: number): string => count(amount, "memory file"),
  },
  queue: { label: "Queued", sendNow: "Send now", earlier: (amount: number): string => `+${amount}` },
  input: {
    placeholder: "Ask, or describe a task",
    placeholderBusy: "Add to the task",
    folded: (lines: number, chars: number): string =>
      `[Pasted ${lines > 1 ? count(lines, "line") : count(chars, "character")}]`,
    image: (number: number): string => `[Image #${number}]`,
    file: (number: number, name: string): string => `[File #${number}: ${name}]`,
    pasteTooLarge: (mebibytes: number): string =>
      `That paste would take the message past ${mebibytes} MiB. Save it to a file and name the file instead.`,
  },
  buttons: { send: "Send", interrupt: "Interrupt", continue: "Continue", retry: "Retry" },
  hints: {
    commands: "Commands",
    newline: "New line",
    details: "Details",
    quit: "Quit",
    interrupt: "Interrupt",
    withdraw: "Withdraw",
    retryNow: "Retry now",
    scroll: "Scroll",
    next: "Next",
    choose: "Choose",
    complete: "Complete",
    back: "Back",
    later: "Later",
    answer: "Answer",
    reason: "Give a reason",
  },
  commands: {
    exit: "Leave icode",
    agent: "Switch agent; # lists them",
    model: "Switch model; $ lists them",
    reload: "Read settings, agents and models again",
    current: "in use",
  },
  notices: {
    unknownCommand: (name: string): string =>
      `Unknown command /${name}. Type / to list the commands, or put a space first to send it as a message.`,
    noArguments: (name: string): string => `/${name} takes nothing after it.`,
    exitArmed: "Press Ctrl+C again to exit.",
    cleared: "Draft cleared. Ctrl+Z brings it back.",
    copied: "Selection sent to the clipboard.",
    unknownTheme: (name: string): string => `There is no theme ${name}. Set ui.theme or ICODE_THEME to icode or light.`,
    reloaded: "Reloaded.",
    needsChoice: (name: string, usage: string): string => `Use it as /${name} ${usage}.`,
  },
  approval,
  setup,
  trust: {
    title: "Trust this project's settings?",
    later: "Not now",
    laterDetail: "They stay off",
    accept: "Trust",
    acceptDetail: "Until they change",
  },
  subAgent: {
    failed: (agent: string): string => `${agent} failed`,
    retry: "Retry",
    retryDetail: "Carry on from where it stopped",
    abort: "Abort",
    abortDetail: "Tell the agent that it failed",
  },
  exit: {
    noTerminal: 'icode needs a terminal. In a script or a pipe, use: icode run "your prompt"',
    crashed: "icode stopped because of an unexpected error. Start it again, and report it if it keeps happening.",
    resume: (id: string): string => `To resume this session: icode -s ${id}`,
  },
};
