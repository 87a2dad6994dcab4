import { type Server, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { limits } from "../../shared/limits.ts";
import { SOCKET_PATH } from "../../shared/protocol.ts";
import { Connection } from "./connection.ts";
import type { Gate } from "./gate.ts";
import { refusal } from "./refusals.ts";
import type { Terminal } from "./terminal.ts";
import type { Terminals } from "./terminals.ts";

// Past this many sockets with no token yet, the oldest makes room. Turning away the newest would lock the owner out.
const MAX_STRANGERS = 2 * limits.viewersPerTerminal;

/** Serves the WebSocket on `server`. The function returned sends everyone away, and resolves when they have gone. */
export function acceptSockets(server: Server, gate: Gate, terminals: Terminal | Terminals): () => Promise<void> {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: limits.socketMessageBytes,
    perMessageDeflate: true,
  });
  const connections = new Set<Connection>();
  server.on("upgrade", (request, stream, head) => {
    const why = gate.checkAddress(request.headers);
    if (why) return turnAway(stream, 403, why.message);
    if (request.url !== `/${SOCKET_PATH}`) return turnAway(stream, 404, `The only socket is at /${SOCKET_PATH}.`);
    const terminal = "find" in terminals ? terminals.find() : terminals;
    if (!terminal) return turnAway(stream, 404, "No terminal is open.");
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const connection = new Connection(socket, gate, terminal);
      connections.add(connection);
      socket.on("close", () => connections.delete(connection));
      for (const oldest of [...connections].filter((other) => other.isStranger).slice(0, -MAX_STRANGERS)) {
        connections.delete(oldest);
        oldest.refuse(refusal("timeout"));
      }
    });
  });
  return async (): Promise<void> => {
    for (const connection of connections) connection.refuse(refusal("stopping"));
    await new Promise((resolve) => sockets.close(resolve));
  };
}

function turnAway(stream: Duplex, status: number, message: string): void {
  const headers = `Connection: close\r\nContent-Type: text/plain\r\nContent-Length: ${Buffer.byteLength(message)}`;
  stream.on("error", () => {});
  stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${message}`, () => stream.destroy());
}
