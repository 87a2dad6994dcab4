import { connect } from "node:net";
import type { Secrets } from "../base/secrets.ts";
import { CHANNEL_VARIABLE, type Down, readMessages, type Up, writeMessage } from "./messages.ts";

export type { Down, Up };
export type Greeting = Extract<Down, { type: "greeting" }>;

export interface Channel {
  /** Undefined if the server went away first. */
  readonly greeting: Promise<Greeting | undefined>;
  /** Gets the other messages, starting with those that have waited. */
  listen(listener: (message: Down) => void): void;
  send(message: Up): void;
  close(): void;
}

/** Connects to the server that started this process, if one did. Call it before starting any child. */
export function joinChannel(secrets: Secrets, onLost: () => void): Channel | undefined {
  const address = process.env[CHANNEL_VARIABLE];
  delete process.env[CHANNEL_VARIABLE];
  if (!address) return undefined;
  const socket = connect(address).unref();
  const waiting: Down[] = [];
  let deliver = (message: Down): void => void waiting.push(message);
  const greeting = new Promise<Greeting | undefined>((resolve) => {
    socket.on("close", () => resolve(undefined)).on("close", onLost);
    readMessages(socket, (unchecked) => {
      const message = unchecked as Down;
      if (message.type !== "greeting" && message.type !== "mask") return deliver(message);
      for (const value of message.type === "mask" ? message.values : message.secrets) secrets.add(value);
      if (message.type === "greeting") resolve(message);
    });
  });
  return {
    greeting,
    listen(listener: (message: Down) => void): void {
      deliver = listener;
      for (const message of waiting.splice(0)) listener(message);
    },
    send: (message: Up): void => writeMessage(socket, message),
    close: (): void => void socket.end(),
  };
}
