import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import * as z from "zod/mini";
import { limits } from "../../shared/limits.ts";
import { fileError } from "../base/problem.ts";
import { type Down, readMessages, type Up, writeMessage } from "./messages.ts";
import { makePrivateFolder } from "./private-folder.ts";

// A TUI that has left this much unread is stuck.
const MAX_UNREAD_BYTES = 2 * limits.promptBytes;
const MAX_EARLY_MESSAGES = 32;

const colour = z.string().check(z.regex(/^#[0-9a-f]{6}$/i));
const person = z.object({ id: z.string(), name: z.string(), role: z.enum(["owner", "drive", "suggest", "view"]) });
const approval = z.object({ id: z.string(), question: z.string(), subject: z.string() });
const upSchema: z.ZodMiniType<Up> = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("status"),
    sessionId: z.string(),
    resumable: z.boolean(),
    last: z.optional(z.enum(["done", "interrupted", "failed"])),
    asking: z.optional(z.enum(["approval", "question"])),
    ofOtherWork: z.optional(z.boolean()),
    title: z.string(),
    cwd: z.string(),
    state: z.enum(["idle", "working", "needs_you", "failed"]),
  }),
  z.object({ type: z.literal("copy"), text: z.string() }),
  z.object({
    type: z.literal("theme"),
    dark: z.boolean(),
    background: colour,
    foreground: colour,
    primary: z.optional(colour),
    cursor: z.optional(colour),
  }),
  z.object({ type: z.literal("approval"), approval: z.optional(approval) }),
  z.object({ type: z.literal("answered"), approval, approved: z.boolean(), by: z.optional(person) }),
  z.object({ type: z.literal("receipt"), id: z.string(), problem: z.optional(z.string()) }),
  z.object({
    type: z.literal("suggestion"),
    id: z.string(),
    outcome: z.enum(["accepted", "edited", "dismissed"]),
    from: person,
    by: z.optional(person),
  }),
]);

export interface ChannelListener {
  /** For the TUI's `CHANNEL_VARIABLE`. */
  address: string;
  /** Says whether it is on its way. A little may wait for a TUI that is still starting. */
  send(message: Down): boolean;
  close(): void;
}

/** Waits for one TUI and sends it `greeting`. The address is gone once it connects, so its children cannot. */
export async function listenForTui(greeting: () => Down, onMessage: (message: Up) => void): Promise<ChannelListener> {
  const folder = makePrivateFolder();
  const address = join(folder, "channel");
  let tui: Socket | undefined;
  const early: Down[] = [];
  const server = createServer((socket) => {
    tui = socket;
    stopListening();
    readMessages(socket, (message) => {
      const { data } = upSchema.safeParse(message);
      if (data) onMessage(data);
    });
    for (const message of [greeting(), ...early.splice(0)]) writeMessage(socket, message);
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
    send: (message: Down): boolean => {
      if (!tui) return early.length < MAX_EARLY_MESSAGES && early.push(message) > 0;
      if (!tui.writable || tui.writableLength > MAX_UNREAD_BYTES) return false;
      writeMessage(tui, message);
      return true;
    },
    close: (): void => {
      if (tui) tui.destroy();
      else stopListening();
    },
  };
}
