import type { Terminal } from "@xterm/xterm";
import type { Connection } from "./first/connection.ts";

declare global {
  interface Window {
    /** How the first script hands its socket to the main one. The terminal is here for reading a canvas-drawn screen. */
    icode: {
      connection: Connection;
      terminal?: Terminal;
      /** Translations, where the reader has any. */
      phrases?: Record<string, string>;
      relay?: (english: string) => string;
    };
  }
}
