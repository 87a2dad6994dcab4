import { type IncomingMessage, type Server, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { limits } from "../../shared/limits.ts";
import { HELLO_PROTOCOL_PREFIX, SOCKET_PATH, SOCKET_PROTOCOL } from "../../shared/protocol.ts";
import type { Gate } from "./gate.ts";
import { refusal } from "./refusals.ts";
import type { Terminals } from "./terminals.ts";
import { Connection } from "./viewers/connection.ts";
import { inflateKeysAtOnce } from "./viewers/inflate.ts";

// Past this many sockets with no token yet, the oldest makes room. Turning away the newest would lock the owner out.
const MAX_STRANGERS = 2 * limits.viewersPerTerminal;

/** Serves the WebSocket on `server`. The function returned sends everyone away, and resolves when they have gone. */
export function acceptSockets(server: Server, gate: Gate, terminals: Terminals): () => Promise<void> {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: limits.socketMessageBytes,
    perMessageDeflate: { clientNoContextTakeover: true },
    autoPong: false,
    // The default is to repeat the first on offer, which could be the one with the token.
    handleProtocols: (offered: Set<string>): string | false => offered.has(SOCKET_PROTOCOL) && SOCKET_PROTOCOL,
  });
  const connections = new Set<Connection>();
  server.on("upgrade", (request, stream, head) => {
    const why = gate.checkAddress(request.headers);
    if (why) return turnAway(stream, 403, why.message);
    if (request.url !== `/${SOCKET_PATH}`) return turnAway(stream, 404, `The only socket is at /${SOCKET_PATH}.`);
    sockets.handleUpgrade(request, stream, head, (socket) => {
      inflateKeysAtOnce(socket);
      const connection = new Connection(socket, { gate, terminals, stream, address: gate.addressOf(request) });
      connections.add(connection);
      socket.on("close", () => connections.delete(connection));
      const hello = earlyHello(request);
      if (hello !== undefined) connection.hear(hello);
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

function earlyHello({ headers }: IncomingMessage): string | undefined {
  const offers = headers["sec-websocket-protocol"]?.split(/\s*,\s*/);
  const offer = offers?.find((each) => each.startsWith(HELLO_PROTOCOL_PREFIX));
  return offer && Buffer.from(offer.slice(HELLO_PROTOCOL_PREFIX.length), "base64url").toString();
}

function turnAway(stream: Duplex, status: number, message: string): void {
  const headers = `Connection: close\r\nContent-Type: text/plain\r\nContent-Length: ${Buffer.byteLength(message)}`;
  stream.on("error", () => {});
  stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${message}`, () => stream.destroy());
}
