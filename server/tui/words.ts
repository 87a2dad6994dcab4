import { approval } from "./words/approval.ts";
import { count } from "./words/count.ts";
import { setup } from "./words/setup.ts";

/** All that the interface says outside the conversation. */
export const words = {
  name: "icode",
  newSession: "New session",
  scrolledUp: "↓ Latest",
  welcome: {
    tagline: "What shall we work on?",
    tips: ["Describe a change, paste an error", "or ask how the code works."],
    signs: { "/": "commands", "@": "files", "!": "shell", "#": "agents", $: "models" },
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
  buttons: { send: "Send", interrupt: "Interrupt", continue: "Continue", retry: "Retry", run: "Run" },
  hints: {
    commands: "Commands",
    newline: "New line",
    details: "Details",
    quit: "Quit",
    interrupt: "Interrupt",
    withdraw: "Withdraw",
    retryNow: "Retry now",
    sidebar: "Sidebar",
    hide: "Hide",
    nextTab: "Next tab",
    find: "Find",
    history: "History",
    editor: "Editor",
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
    find: "Search the conversation",
    fold: "Fold or unfold all tool calls",
    language: "Switch the interface's language",
    man: "Explain a command",
    agent: "Switch agent; # lists them",
    model: "Switch model; $ lists them",
    reload: "Read settings, agents and models again",
    current: "in use",
  },
  manuals: {
    exit: { about: "Stops any running turn, and prints the command that resumes the session. Ctrl+Q does the same." },
    find: {
      about:
        "Searches the whole conversation from the newest text back, folded and compacted parts too. Ctrl+F does the same.",
      options: { text: "What to look for, in any letter case" },
    },
    fold: {
      about:
        "Folds every group of tool calls down to its header, or unfolds them all. A click on a header does it for one.",
    },
    language: {
      about: "Takes effect at once, and is saved as ui.locale. The agent answers in the language that you write in.",
    },
    man: {
      about: "Shows a command's name, usage, aliases, description and options.",
      options: { command: "A command's name or alias. Without one, the commands are listed" },
    },
  },
  man: {
    title: (name: string): string => `Manual: /${name}`,
    name: "Name",
    usage: "Usage",
    aliases: "Aliases",
    description: "Description",
    options: "Options",
    use: "Use it",
  },
  languages: { system: "Follow the system", en: "English", "zh-Hans": "简体中文" },
  shell: {
    about: "Runs unasked. The agent sees the output",
    empty: "Type a command after the !, or put a space first to send it as a message.",
    busy: "The agent is working. Let it finish or interrupt it, then run your command.",
  },
  history: { title: "Earlier prompts", placeholder: "Type to search", none: "No prompt matches." },
  editor: {
    title: "Message",
    placeholder: "Enter starts a new line here",
    undo: "Undo",
    place: (row: number, rows: number): string => `Row ${row} of ${rows}`,
  },
  find: {
    title: "Find in the conversation",
    placeholder: "Type to search",
    earlier: "Earlier",
    later: "Later",
    states: { searching: "Searching…", none: "No match", first: "No earlier match", last: "No later match" },
  },
  clipboard: {
    elsewhere: "icode cannot reach your clipboard from here. Use your own paste key, or drop the image on the window.",
    install: (program: string): string => `Install ${program} to paste images, or drop the image on the window.`,
    noImage: "There is no image on the clipboard. To paste text, use your terminal's paste key.",
    tooLarge: (mebibytes: number): string => `That image is over ${mebibytes} MiB. Copy a smaller one.`,
  },
  sidebar: {
    chat: "Chat",
    noTurns: "Turns and changed files will be listed here.",
    changedFiles: "Changed files",
    enter: "Tab to browse",
  },
  notices: {
    oneLine: (name: string): string =>
      `/${name} must be all on one line. To send this as a message, put a space first.`,
    noManual: (name: string): string => `There is no command ${name}. /man alone lists them.`,
    unknownLanguage: (name: string): string => `There is no language ${name}. Use system, en or zh-Hans.`,
    folded: "Tool calls are folded.",
    unfolded: "Tool calls are unfolded.",
    unknownCommand: (name: string): string =>
      `Unknown command /${name}. Type / to list the commands, or put a space first to send it as a message.`,
    noArguments: (name: string): string => `/${name} takes nothing after it.`,
    exitArmed: "Press Ctrl+C again to exit.",
    cleared: "Draft cleared. Ctrl+Z brings it back.",
    copied: "Selection sent to the clipboard.",
    reloaded: "Reloaded.",
    needsChoice: (name: string, usage: string): string => `Use it as /${name} ${usage}.`,
  },
  approval,
  setup,
  trust: {
    title: "Trust this project?",
    later: "Not now",
    laterDetail: "None of this is loaded",
    accept: "Trust",
    acceptDetail: "It runs as you, until any of it changes",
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
