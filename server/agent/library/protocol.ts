import type { Header } from "../../sessions/entries.ts";
import type { Question } from "../questions.ts";

export interface SessionSummary {
  id: string;
  shortId: string;
  title: string;
  cwd: string;
  /** When its log was last written to, as a time since 1970. */
  usedMs: number;
  /** Unset: its index is lost, until it is next opened. */
  turns: number | undefined;
  bytes: number;
  /** Where it was last used. */
  frontEnd: Header["frontEnd"];
  /** Neither its index nor its log can be read. */
  isDamaged: boolean;
}

export interface LibraryQuestions {
  /** Newest first. */
  list_sessions: { given: object; answer: SessionSummary[] };
  /** The first few of those, at once, if the library is large enough to keep a note of them. Otherwise none. */
  latest_sessions: { given: { most: number }; answer: SessionSummary[] };
  /** The ids of the sessions with this text in a prompt. A later search cuts this one short. */
  search_prompts: { given: { text: string }; answer: string[] };
  /** Working directories that still exist, the latest first. */
  recent_folders: { given: object; answer: string[] };
  describe_session: {
    given: object;
    answer: Pick<SessionSummary, "id" | "shortId" | "title"> & { isCustom: boolean; folder: string };
  };
  /** Copies the open session, which stays open. */
  fork_session: { given: object; answer: { id: string; shortId: string } };
  /** Deleting the open one starts a new one. */
  delete_session: { given: { id: string }; answer: undefined };
}

export type LibraryCommand =
  | Question<LibraryQuestions>
  /** These two interrupt any running turn first. With no `id`, it is the latest other session. */
  | { type: "new_session" }
  | { type: "open_session"; id?: string }
  /** An empty title brings the automatic one back. */
  | { type: "rename"; title: string };
