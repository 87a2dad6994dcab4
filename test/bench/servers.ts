import { join } from "node:path";
import type { RawData, WebSocket } from "ws";
import { ACK_EVERY_BYTES, PROTOCOL_VERSION, SOCKET_PATH, type ViewerMessage } from "../../shared/protocol.ts";
import { commandOf } from "./install.ts";

export const TOKEN = "benchmark-0123456789abcdef0123456789abcdef";

/** How to start one web terminal, and how its own page talks to it. */
export interface ServerAdapter {
  /** `program` starts the agent's UI and takes no arguments. `folder` is where this server is installed. */
  command(folder: string, port: string, program: string): [string, ...string[]];
  pagePath: string;
  socketPath: string;
  protocol?: string;
  /** Whether the page's terminal is the one that answers the program's queries. */
  answersQueries: boolean;
  /** Speaks on a socket that has yet to open, and returns the way to type. */
  speak(
    socket: WebSocket,
    size: { cols: number; rows: number },
    draw: (output: Buffer) => void,
  ): (text: string) => void;
}

const bytesOf = (data: RawData): Buffer => data as Buffer;

export const bareServer: ServerAdapter = {
  command: (_, port, program) => [join(import.meta.dirname, "bare-server.cjs"), port, program],
  pagePath: "",
  socketPath: "",
  answersQueries: true,
  speak(socket, _, draw) {
    socket.on("message", (data) => draw(bytesOf(data)));
    return (text) => socket.send(text);
  },
};

export const servers: Record<string, ServerAdapter> = {
  icode: {
    command: (folder, port) => [commandOf(folder, "icode"), "serve", "--port", port, "--no-open"],
    pagePath: `#token=${TOKEN}`,
    socketPath: SOCKET_PATH,
    answersQueries: false,
    speak(socket, size, draw) {
      const send = (message: ViewerMessage): void => socket.send(JSON.stringify(message));
      let [bytes, acknowledged] = [0, 0];
      socket.on("open", () => send({ type: "hello", version: PROTOCOL_VERSION, token: TOKEN, size }));
      socket.on("message", (data, binary) => {
        if (!binary) return void (JSON.parse(String(data)).type === "screen" && draw(Buffer.from("\x1bc")));
        draw(bytesOf(data));
        bytes += bytesOf(data).length;
        if (bytes - acknowledged < ACK_EVERY_BYTES) return;
        acknowledged = bytes;
        send({ type: "ack", bytes });
      });
      return (data) => send({ type: "input", data });
    },
  },

  ttyd: {
    command: (_, port, program) => ["ttyd", "-i", "127.0.0.1", "-p", port, "-W", "-t", "rendererType=dom", program],
    pagePath: "",
    socketPath: "ws",
    protocol: "tty",
    answersQueries: true,
    speak(socket, { cols, rows }, draw) {
      socket.on("open", () => socket.send(Buffer.from(JSON.stringify({ columns: cols, rows }))));
      socket.on("message", (data) => bytesOf(data)[0] === 0x30 && draw(bytesOf(data).subarray(1)));
      return (text) => socket.send(Buffer.from(`0${text}`));
    },
  },

  wetty: {
    // It runs a local command without ssh only as uid 0, which the benchmark is in its user namespace.
    command: (folder, port, program) => [
      commandOf(folder, "wetty"),
      ...["--host", "127.0.0.1", "--port", port, "--base", "/", "--command", program],
    ],
    pagePath: "",
    socketPath: "socket.io/?EIO=4&transport=websocket",
    answersQueries: true,
    speak(socket, size, draw) {
      const emit = (...event: unknown[]): void => socket.send(`42${JSON.stringify(event)}`);
      let unacknowledged = 0;
      socket.on("message", (data) => {
        const packet = String(data);
        if (packet.startsWith("0")) return socket.send("40"); // The Socket.IO handshake.
        if (packet === "2") return socket.send("3"); // Its ping.
        if (!packet.startsWith("42")) return;
        const [event, text] = JSON.parse(packet.slice(2));
        if (event === "login") emit("resize", size);
        if (event !== "data") return;
        draw(Buffer.from(text));
        unacknowledged += text.length;
        if (unacknowledged < 2 ** 18) return;
        emit("commit", unacknowledged);
        unacknowledged = 0;
      });
      return (text) => emit("input", text);
    },
  },
};
