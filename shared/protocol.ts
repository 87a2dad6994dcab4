/**
 * What a viewer and the server say to each other over the WebSocket.
 *
 * Text frames hold one JSON message each. Binary frames go from the server to the viewer only, and hold terminal
 * output in UTF-8, to be written to the screen in order. That output contains no terminal queries: the server has
 * answered and removed them. No frame is larger than `limits.socketMessageBytes`.
 *
 * A viewer ignores message types and fields that it does not know.
 */

import { KiB } from "./limits.ts";
import type { ServerText } from "./server-phrases.ts";

/** Goes up when an older viewer could no longer work. */
export const PROTOCOL_VERSION = 1;

/** The WebSocket's address, relative to the page. */
export const SOCKET_PATH = "api/socket";

/**
 * To save a round trip, a viewer may offer two subprotocols: this one, and the prefix followed by its `hello`, as JSON
 * in base64url. That then counts as its first message.
 */
export const SOCKET_PROTOCOL = "icode";
export const HELLO_PROTOCOL_PREFIX = "hello.";

/**
 * A browser hides why a socket would not open. A POST to this address (relative to the page, with
 * `Authorization: Bearer <token>`) meets the same checks, and answers 204, or 401 or 403 with a `Refusal`.
 */
export const ACCESS_PATH = "api/access";

/**
 * A link is `<page>?t=<terminal>#token=<token>`, where `t` may be left out. A guest's also has `link=<share id>` in
 * its query, under which the page keeps that token apart from the owner's.
 */
export const LINK_PARAMETERS = { terminal: "t", share: "link" } as const;

/** The server sends `heartbeat` this often. A viewer that hears nothing for twice as long is offline. */
export const HEARTBEAT_MS = 15_000;

/** A viewer sends `ack` whenever it has this much drawn output that it has not yet acknowledged. */
export const ACK_EVERY_BYTES: number = 32 * KiB;

/** Lines kept above the screen. Viewers use the same number, and xterm's grapheme widths, to match the server. */
export const SCROLLBACK_LINES = 1000;

export interface Size {
  cols: number;
  rows: number;
}

export interface Status {
  /** The session's title. Text, never markup. */
  title: string;
  cwd: string;
  state: "idle" | "working" | "needs_you" | "failed";
}

/** The colours behind and in front of the program's text, as `#rrggbb`. */
export interface Colours {
  dark: boolean;
  background: string;
  foreground: string;
  /** For what stands out, such as buttons. */
  primary?: string;
  cursor?: string;
}

export interface Exit {
  /** The exit status, or null if a signal ended the program. */
  code: number | null;
  /** Such as `SIGKILL`, or null. */
  signal: string | null;
  /** Whether `start` will resume the session that was open. */
  resumes: boolean;
  /** Why the server has stopped restarting a program that keeps crashing. */
  problem?: string;
}

/** `view` sees. `suggest` also offers messages. `drive` types, and so has the owner's shell. */
export type GuestRole = "view" | "suggest" | "drive";
export type Role = "owner" | GuestRole;

export function mayType(role: Role): boolean {
  return role === "owner" || role === "drive";
}

/** One viewer, as the others know them. */
export interface Person {
  /** Lasts as long as the socket. */
  id: string;
  /** Text, never markup. */
  name: string;
  role: Role;
}

export interface TerminalInfo extends Status {
  /** Lasts as long as the terminal, across restarts of the server. */
  id: string;
  kind: "agent" | "shell";
  /** What the owner called it. It is shown in place of `title`. */
  name?: string;
  running: boolean;
  viewers: number;
}

/** A tool call that waits for a yes or a no. */
export interface Approval {
  /** Never the same for two questions of one terminal, even across restarts. */
  id: string;
  /** Such as "Run this command?". */
  question: string;
  /** The command or the path, as text. It may be cut short: the screen has all of it. */
  subject: string;
}

export type SuggestionOutcome = "accepted" | "edited" | "dismissed";

export interface Refusal {
  reason:
    | "bad_token"
    | "revoked"
    | "expired"
    | "no_terminal"
    | "forbidden"
    | "bad_host"
    | "bad_origin"
    | "bad_version"
    | "bad_message"
    | "timeout"
    | "late"
    | "full"
    | "stopping";
  /** The cause and the next step, for a person to read. */
  message: string;
  /** Whether the same request could succeed later. */
  retry: boolean;
}

export type ViewerMessage =
  /**
   * The first message, within `limits.authenticateMs`. `size` is the grid that would fill this viewer's window.
   * Without `terminal`, the owner joins the first one and a guest the one that the link is for. `dark` is as in `shade`.
   */
  | { type: "hello"; version: number; token: string; size?: Size; terminal?: string; name?: string; dark?: boolean }
  /** What to call this viewer from now on. */
  | { type: "name"; name: string }
  /** Whether a person is looking at this viewer. Until it says so, nobody is. */
  | { type: "attention"; looking: boolean }
  /** What the viewer's system prefers. The theme `auto` follows it while the viewer is the owner and the holder. */
  | { type: "shade"; dark: boolean }
  /** Someone is writing in a native text box. It shows in `presence` for two seconds. */
  | { type: "typing" }
  /**
   * A whole message from a native text box, in parts like `input`. It is a prompt from the owner or a driver (in a
   * shell, a line), and a suggestion from a suggester. `receipt` answers. A part with a new id abandons a message
   * that is unfinished, and the same goes for `upload`.
   */
  | { type: "compose"; id: number; text: string; more?: boolean }
  /** A file to attach, as parts of base64 that each decode alone. Only for those who may type. `receipt` answers. */
  | { type: "upload"; id: number; name: string; data: string; more?: boolean }
  /** Answers an `approval`. Only for those who may type. An answer to any but the open one is dropped. */
  | { type: "answer"; approvalId: string; approved: boolean }
  /**
   * Keys, mouse reports or a paste. Parts marked `more` are held until the last one, so that a paste arrives whole
   * or not at all: see `inputMessages`. Anything but focus reports and mouse motion makes this viewer the holder,
   * unless it is a guest's and the holder is typing.
   * `atMs` is how long after `hello` it was sent. With it, keys that a stalled link held back cannot answer a question.
   */
  | { type: "input"; data: string; more?: boolean; atMs?: number }
  /** Makes this viewer the holder without typing anything. */
  | { type: "hold" }
  /** The window now fits this grid. It applies while this viewer is the holder, kept within `limits`. */
  | { type: "resize"; size: Size }
  /** The total of binary bytes drawn (or discarded for a newer `screen`) since this socket opened. */
  | { type: "ack"; bytes: number }
  /** Asks for a `heartbeat` now, to test a link that may have died. */
  | { type: "ping" }
  /** Starts the program again after `exited`. Ignored while it runs. */
  | { type: "start" };

export type ServerMessage =
  /**
   * Discard undrawn output, reset the screen and give it this size. The next `bytes` of binary frames are a snapshot,
   * and live output follows from exactly that point. Another
   * comes whenever the size changes, the program starts again, or this viewer has fallen too far behind.
   */
  | { type: "screen"; size: Size; bytes: number }
  /** The first message: `hello` was accepted. `expiresMs` is when a guest's link ends, as a time since 1970. */
  | { type: "welcome"; terminal: string; kind: TerminalInfo["kind"]; you: Person; expiresMs?: number }
  /** Who is attached. The holder has the keyboard and sets the size; the others scale or pan the grid. */
  | { type: "presence"; people: Person[]; holder?: string; typing: string[] }
  /** For the owner: every terminal, on arrival and on every change. */
  | { type: "terminals"; terminals: TerminalInfo[] }
  /** For the owner: a terminal wants a person, or has finished, and no viewer of it is being looked at. */
  | {
      type: "alert";
      terminal: string;
      title: string;
      cause: "needs_you" | "done" | "failed";
      /** The user has turned this way of telling them off. */
      desktop?: false;
      sound?: false;
    }
  /** For those who may type: the open question, or none. */
  | { type: "approval"; approval?: Approval }
  /** The terminal shows what this guest's link does not cover. Nothing of it is sent until the next `screen`. */
  | { type: "hidden" }
  /** The agent has taken a `compose` or `upload`, or `problem` says why not. Keep the text until this comes. */
  | { type: "receipt"; id: number; problem?: string }
  /** For all on a suggester's link, and again on arrival: what became of a `compose`. Ignore an id that is not yours. */
  | { type: "suggestion"; id: number; outcome: SuggestionOutcome }
  /** What the agent is doing. Sent on arrival, if known, and on every change. */
  | ({ type: "status" } & Status)
  /** Sent on arrival, before the first `screen`, and on every change. */
  | ({ type: "theme" } & Colours)
  /** Text for the clipboard, sent only to the viewer who copied it. Join parts marked `more` with those that follow. */
  | { type: "copy"; text: string; more?: boolean }
  /** The program has ended; its last screen stays. Also sent on arrival. */
  | ({ type: "exited" } & Exit)
  /** The program is running again. */
  | { type: "started" }
  /** Something to tell the person, such as that a paste was too large. The socket stays open. */
  | { type: "notice"; message: ServerText }
  | { type: "heartbeat" }
  /** The last message before the server closes the socket. */
  | ({ type: "refused" } & Refusal);

// JSON spends at most six bytes on a character, so a part always fits in a frame.
const PART_LENGTH = 128 * KiB;

/** Cuts text into pieces that each fit in a message. All but the last are marked `more`. */
export function inParts(text: string): { part: string; more?: true }[] {
  const count = Math.ceil(text.length / PART_LENGTH);
  return Array.from({ length: count }, (_, index) => ({
    part: text.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH),
    more: index < count - 1 || undefined,
  }));
}

/** The messages that carry `data`, however long it is. */
export function inputMessages(data: string): ViewerMessage[] {
  return inParts(data).map(({ part, more }) => ({ type: "input", data: part, more }));
}
