import { connect } from "node:net";
import { CHANNEL_VARIABLE, type Down, readMessages, type Up, writeMessage } from "./messages.ts";

export type { Down, Up };

export interface Channel {
  send(message: Up): void;
  close(): void;
}

/** Connects to the server that started this process, if one did. Call it before starting any child. */
export function joinChannel(onMessage: (message: Down) => void): Channel | undefined {
  const address = process.env[CHANNEL_VARIABLE];
  delete process.env[CHANNEL_VARIABLE];
  if (!address) return undefined;
  const socket = connect(address).unref();
  readMessages(socket, (message) => onMessage(message as Down));
  return {
    send: (message: Up): void => writeMessage(socket, message),
    close: (): void => void socket.end(),
  };
}
