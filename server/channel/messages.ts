import type { Socket } from "node:net";
import type { Approval, Colours, Person, Status, SuggestionOutcome } from "../../shared/protocol.ts";

/** Holds the channel's address when the TUI starts. */
export const CHANNEL_VARIABLE = "ICODE_CHANNEL";

/**
 * The TUI says in its output what the screen shows, as `OSC 7777 ; key ; scope BEL`, because only there does the news
 * keep its place among the frames. The scope is a session's id, or empty for a private screen, which is how a program
 * starts. An empty one comes before the frame that leaves a session, and an id after the frame that shows it. The
 * server removes these, and ignores any without the greeting's key.
 */
export const SCOPE_OSC = 7777;

/** From the TUI to the server. */
export type Up =
  | (Status & {
      type: "status";
      sessionId: string;
      /** There is a session or a draft that a restart would bring back. */
      resumable: boolean;
      /** How the latest turn ended. */
      last?: "done" | "interrupted" | "failed";
      /** What it needs the user for. */
      asking?: "approval" | "question";
      /** The title and state are those of something beside the session, such as a workflow. */
      ofOtherWork?: boolean;
    })
  /** Text for the clipboard of the viewer who copied it. */
  | { type: "copy"; text: string }
  | ({ type: "theme" } & Colours)
  /** The open question, or none. */
  | { type: "approval"; approval?: Approval }
  /** A question was answered, by keys or by `answer`. */
  | { type: "answered"; approval: Approval; approved: boolean; by?: Person }
  /** A `compose`, `suggest` or `attach` is safe with the TUI, or `problem` says why not. */
  | { type: "receipt"; id: string; problem?: string }
  | { type: "suggestion"; id: string; outcome: SuggestionOutcome; from: Person; by?: Person };

/** From the server to the TUI. Ids are unique across restarts. */
export type Down =
  /**
   * The first message. `desk` is a file of this terminal's own, in a folder that exists. The TUI keeps its session,
   * draft, queue and approval mode there, takes them up when it starts, and removes it when the user exits. Its time
   * of last change says when the TUI was last alive, so the server touches it on seeing a crash.
   */
  | { type: "greeting"; desk: string; scopeKey: string; secrets: string[] }
  /** More secrets to keep from the model, the log and the screen. */
  | { type: "mask"; values: string[] }
  /** The `typist`'s keys are the ones that the pty carries, even if they have since left. `dark` is the holder's wish. */
  | { type: "presence"; people: Person[]; holder?: string; typist?: Person; dark?: boolean }
  | { type: "compose" | "suggest"; id: string; text: string; from: Person }
  /** An uploaded file, saved at `path`, for the draft. */
  | { type: "attach"; id: string; path: string; from: Person }
  | { type: "answer"; approvalId: string; approved: boolean; from: Person };

export function writeMessage(socket: Socket, message: Up | Down): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** Calls `onMessage` with each line of JSON. Anything else ends the connection. */
export function readMessages(socket: Socket, onMessage: (message: unknown) => void): void {
  let held = "";
  socket.setEncoding("utf8").on("data", (piece: string) => {
    const lines = piece.split("\n");
    lines[0] = held + lines[0];
    held = lines.pop() ?? "";
    for (const line of lines) {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        socket.destroy();
        return;
      }
      onMessage(message);
    }
  });
  // Each end learns of the other's death through the pty.
  socket.on("error", () => {});
}
