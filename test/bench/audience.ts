// Guests who take a terminal's output and draw nothing: LINK COUNT. The first stops reading, like a frozen phone.
// Real ones use their own machines, so these have a process of their own, at the lowest priority.
import { once } from "node:events";
import { setPriority } from "node:os";
import { WebSocket } from "ws";
import { ACK_EVERY_BYTES, PROTOCOL_VERSION, SOCKET_PATH } from "../../shared/protocol.ts";

const [link = "", count] = process.argv.slice(2);

async function join(): Promise<WebSocket> {
  const socket = new WebSocket(new URL(SOCKET_PATH, link));
  let [bytes, acknowledged] = [0, 0];
  socket.on("message", (data: Buffer, isBinary) => {
    if (isBinary) bytes += data.length;
    if (bytes - acknowledged < ACK_EVERY_BYTES) return;
    acknowledged = bytes;
    socket.send(JSON.stringify({ type: "ack", bytes }));
  });
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "hello", version: PROTOCOL_VERSION, token: link.split("#token=")[1] }));
  const [first] = await once(socket, "message");
  if (JSON.parse(first).type !== "welcome") throw new Error(String(first));
  return socket;
}

const [frozen] = await Promise.all(Array.from({ length: Number(count) }, join));
frozen?.pause();
setPriority(19);
console.log("seated");
