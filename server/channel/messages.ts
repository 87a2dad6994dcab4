import type { Socket } from "node:net";
import type { Colours, Status } from "../../shared/protocol.ts";

/** Holds the channel's address when the TUI starts. */
export const CHANNEL_VARIABLE = "ICODE_CHANNEL";

/** From the TUI to the server. */
export type Up =
  /** `sessionId` names a session that is on disk, which Start again resumes after a crash. */
  | ({ type: "status"; sessionId?: string } & Status)
  /** Text for the clipboard of the viewer who copied it. */
  | { type: "copy"; text: string }
  | ({ type: "theme" } & Colours);

/** From the server to the TUI. `mask` lists secrets to keep from the model, the log and the screen. */
export type Down = { type: "mask"; values: string[] };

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
