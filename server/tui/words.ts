export function count(amount: number, noun: string): string {
  // Intl's formatter would take longer to load than a frame takes to draw.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** All that the interface says outside the conversation. */
export const words = {
  name: "icode",
  newSession: "New session",
  approvalMode: { manual: "Manual approval", unattended: "Unattended", bypass: "Bypass approval" },
  approvalModeShort: { manual: "Manual", unattended: "Unattended", bypass: "Bypass" },
  scrolledUp: "↓ Latest",
  welcome: {
    tagline: "What shall we work on?",
    tips: ["Describe a change, paste an error", "or ask how the code works."],
  },
  status: {
    noModel: "No model",
    model: "Working",
    tools: "Running tools",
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
    back: "Back",
    later: "Later",
    answer: "Answer",
    reason: "Give a reason",
  },
  commands: { new: "Start a new session", exit: "Leave icode" },
  notices: {
    unknownCommand: (name: string): string =>
      `Unknown command /${name}. Type / to list the commands, or put a space first to send it as a message.`,
    noArguments: (name: string): string => `/${name} takes nothing after it.`,
    exitArmed: "Press Ctrl+C again to exit.",
    cleared: "Draft cleared. Ctrl+Z brings it back.",
    copied: "Selection sent to the clipboard.",
    unknownTheme: (name: string): string => `ICODE_THEME=${name} is ignored. Set it to icode or light.`,
  },
  approval: {
    command: "Run this command?",
    change: (path: string, created: boolean): string => `${created ? "Create" : "Change"} ${path}?`,
    read: "Read this file?",
    workdir: (path: string): string => `in ${path}`,
    purpose: (reason: string): string => `The agent says: ${reason}`,
    approve: "Approve",
    decline: "Decline",
    reason: "Reason",
    reasonPlaceholder: "optional, if you decline",
    tabToAnswer: "Tab to answer",
    below: (lines: number): string => `↓ ${count(lines, "more line")}`,
    above: (lines: number): string => `↑ ${count(lines, "line")}`,
  },
  setup: {
    title: "Set up a model",
    intro: "Nothing is contacted until you send a message.",
    other: "Other",
    otherSummary: "OpenAI-compatible",
    fields: { baseUrl: "Address", apiKey: "API key", modelId: "Model" },
    optional: "optional",
    addressExample: "http://localhost:11434/v1",
    save: "Save",
    missing: {
      baseUrl: "Enter an address that starts with http:// or https://.",
      apiKey: "Paste your API key.",
      modelId: "Enter the model's id.",
    },
  },
  exit: {
    noTerminal: 'icode needs a terminal. In a script or a pipe, use: icode run "your prompt"',
    crashed: "icode stopped because of an unexpected error. Start it again, and report it if it keeps happening.",
    resume: (id: string): string => `To resume this session: icode -s ${id}`,
  },
};
