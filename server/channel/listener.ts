import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import * as z from "zod/mini";
import { fileError } from "../base/problem.ts";
import { type Down, readMessages, type Up, writeMessage } from "./messages.ts";
import { makePrivateFolder } from "./private-folder.ts";

const colour = z.string().check(z.regex(/^#[0-9a-f]{6}$/i));
const upSchema: z.ZodMiniType<Up> = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("status"),
    sessionId: z.optional(z.string()),
    title: z.string(),
    cwd: z.string(),
    state: z.enum(["idle", "working", "needs_you", "failed"]),
  }),
  z.object({ type: z.literal("copy"), text: z.string() }),
  z.object({ type: z.literal("theme"), dark: z.boolean(), background: colour, foreground: colour }),
]);

export interface ChannelListener {
  /** For the TUI's `CHANNEL_VARIABLE`. */
  address: string;
  close(): void;
}

/** Waits for one TUI and sends it `greeting`. The address is gone once it connects, so its children cannot. */
export async function listenForTui(greeting: Down[], onMessage: (message: Up) => void): Promise<ChannelListener> {
  const folder = makePrivateFolder();
  const address = join(folder, "channel");
  let tui: Socket | undefined;
  const server = createServer((socket) => {
    tui = socket;
    stopListening();
    readMessages(socket, (message) => {
      const { data } = upSchema.safeParse(message);
      if (data) onMessage(data);
    });
    for (const message of greeting) writeMessage(socket, message);
  });
  const stopListening = (): void => {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    await once(server.listen(address), "listening");
  } catch (error) {
    stopListening();
    throw fileError(`make a socket in ${folder}`, error);
  }
  return {
    address,
    close: (): void => {
      if (tui) tui.destroy();
      else stopListening();
    },
  };
}
