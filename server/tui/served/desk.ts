import { rmSync, statSync } from "node:fs";
import * as z from "zod";
import type { ApprovalMode } from "../../agent/approval/protocol.ts";
import { encodePaced } from "../../base/json-pieces.ts";
import { fileError } from "../../base/problem.ts";
import { readStored, saveStored } from "../../base/stored.ts";

// After a longer stop the user may have moved on, and would be surprised by an agent that starts by itself.
const CARRY_ON_MS = 10 * 60_000;

const VERSION = 1;

const prompt = z.object({ text: z.string(), files: z.array(z.string()).optional(), from: z.string().optional() });
const person = z.object({ id: z.string(), name: z.string(), role: z.enum(["owner", "view", "suggest", "drive"]) });
const deskSchema = z.object({
  version: z.literal(VERSION),
  sessionId: z.uuid(),
  cwd: z.string(),
  agent: z.string().optional(),
  model: z.string().optional(),
  approval: z.enum(["manual", "auto", "bypass", "unattended"]).transform((mode) => mode as ApprovalMode),
  draft: prompt,
  queue: z.array(prompt),
  /** Messages that have left the input, and are not yet in the log or the queue. */
  sending: z.array(prompt).default([]),
  suggestions: z.array(z.object({ id: z.string(), text: z.string(), from: person, sessionId: z.string().optional() })),
});

/** What a served terminal has open, so that the next TUI in it can take up where this one stopped. */
export type Desk = Omit<z.infer<typeof deskSchema>, "version">;

/** Undefined if the last TUI left none. */
export function readDesk(path: string): (Desk & { isRecent: boolean }) | undefined {
  try {
    const stored = readStored(path, VERSION);
    if (!stored) return undefined;
    const desk = deskSchema.parse(stored);
    return { ...desk, isRecent: Date.now() - statSync(path).mtimeMs < CARRY_ON_MS };
  } catch (error) {
    throw fileError(`read what this terminal had open from ${path}`, error);
  }
}

/** For `writeDesk`, where a huge paste would make it hold up a key. */
export function encodeDesk(desk: Desk): Promise<Buffer[]> {
  return encodePaced({ version: VERSION, ...desk });
}

export function writeDesk(path: string, desk: Desk | Buffer[]): void {
  saveStored(path, Array.isArray(desk) ? desk : { version: VERSION, ...desk }, {
    action: "save the draft for after a restart",
  });
}

export function removeDesk(path: string): void {
  rmSync(path, { force: true });
}
