import type { Filled } from "../../shared/phrasebook.ts";

/** The few words on a tool's card. The TUI has a translation of each. */
export type SummaryPhrase =
  | "1 line"
  | "{0} lines"
  | "1 match"
  | "{0} matches"
  | "1 file"
  | "{0} files"
  | "1 tool"
  | "{0} tools"
  | "1 page"
  | "{0} pages"
  | "1 slide"
  | "{0} slides"
  | "1 sheet"
  | "{0} sheets"
  | "1 word"
  | "{0} words"
  | "lines {0}"
  | "first 1 match"
  | "first {0} matches"
  | "{0} listed"
  | "redirects to {0}"
  | "skipped"
  | "interrupted"
  | "woken"
  | "answered"
  | "no answer";

/** The rest read the same in any language: nothing, a size, or the id of a compacted block. */
export type Summary = Filled<SummaryPhrase> | "" | `${number} kB` | `${number}×${number}` | `block_${number}`;

/** How the refusal of a call begins, which is what its card shows. */
export type RefusalPhrase =
  | "Refused by the extension {0}"
  | 'Blocked by the hook "{0}"{1}'
  | 'The user said no to the hook "{0}"{1}'
  | 'Nobody is here to answer the hook "{0}"{1}'
  | "Interrupted before the hooks had finished.";

export type Refusal = Filled<RefusalPhrase>;

/** The first sentence of a built-in tool's description, which is all that a person is shown. */
export type ToolPhrase =
  | "Read a text file as numbered lines, `N|text`."
  | "Look at a PNG, JPEG, GIF or WebP image."
  | "Read a PDF, DOCX, PPTX, XLSX or XLS file as Markdown."
  | "Replace text in a file."
  | "Create a file and its folders, or replace a whole file."
  | "Find files by name, such as `src/**/*.{ts,js}`."
  | "Search file contents with a ripgrep regex; `(?i)` ignores case."
  | "Run a {0} command and get its output and exit code."
  | "Wait."
  | "Replace the to-do list that the user sees."
  | "Ask the user to decide what you cannot find out."
  | "Search the web for titles, URLs and excerpts."
  | "Read a web page as Markdown, or text, JSON or XML as it is.";

export function described(first: Filled<ToolPhrase>, rest?: string): string {
  return rest ? `${first} ${rest}` : first;
}
