import type { ToolKind } from "../../tools/result.ts";
import { count } from "./count.ts";
import { asItIs } from "./translation.ts";

function counter(noun: string): (amount: number) => string {
  return (amount) => count(amount, noun);
}

/** What the conversation says in its own words. */
export const transcript = {
  thinking: "Thinking",
  thought: "Thought",
  time: {
    hours: (amount: number): string => `${amount}h`,
    minutes: (amount: number): string => `${amount}m`,
    seconds: (amount: number | string): string => `${amount}s`,
  },
  doneIn: (time: string): string => `Done in ${time}`,
  interrupted: "Interrupted",
  after: (time: string): string => ` after ${time}`,
  failed: "The turn failed.",
  doubts: {
    length: "The reply was cut off at the model's output limit.",
    unconfirmed: "The reply may be cut off: the model did not say that it had finished.",
  },
  linesInAll: (amount: number): string => `… ${count(amount, "line")} in all`,
  charactersInAll: (amount: number): string => `… ${count(amount, "character")} in all`,
  moreLines: (amount: number): string => `… ${count(amount, "more line")}`,
  earlierLines: (amount: number): string => `… ${count(amount, "earlier line")}`,

  states: { waiting: "waiting for approval", failed: "failed", declined: "declined", interrupted: "interrupted" },
  verbs: {
    "filesystem.read": "Read",
    "filesystem.write": "Edit",
    search: "Search",
    shell: "Run",
    doc_converter: "Convert",
    todo: "Plan",
    ask_user: "Ask",
    sleep: "Wait",
    web_search: "Search web",
    web_fetch: "Fetch",
  } satisfies Partial<Record<ToolKind, string>>,
  verbsByTool: {
    write_file: "Write",
    glob: "Find",
    view_image: "View",
    compress_context: "Fold history",
    recall_context: "Recall",
    list_compressed_contexts: "List folded history",
  },
  ran: (guest: string | undefined): string => `${guest ?? "You"} ran`,
  /** A tool's few words on what it found, which the session's log holds in English. */
  summary: asItIs,
  results: counter("result"),
  calls: counter("call"),
  edited: "edited",
  background: "moved to the background",
  exit: (code: number): string => `exit ${code}`,

  /** For the header of a fold, in this order. */
  tally: {
    "filesystem.read": counter("read"),
    search: (amount: number): string => (amount === 1 ? "1 search" : `${amount} searches`),
    web_search: (amount: number): string => (amount === 1 ? "1 web search" : `${amount} web searches`),
    web_fetch: counter("web page"),
    "filesystem.write": counter("edit"),
    shell: counter("command"),
    sub_agent: counter("sub-agent"),
    ask_user: counter("question"),
    todo: counter("plan update"),
    other: counter("other call"),
  },
  failures: (amount: number): string => `${amount} failed`,
  refusals: (amount: number): string => `${amount} declined`,
};
