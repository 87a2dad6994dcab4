import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ScriptedModel, SeenRequest, Step } from "../model/index.ts";
import { longMarkdown } from "./markdown.ts";

export const SHORT_REPLY = "Hello from the script.";
const DELTA_CHARS = 4;
const DELTAS_PER_SECOND = 500;

/** The files that the tool loop reads, each once, so that no peer takes it for a stuck loop. */
export const notes = Array.from({ length: 50 }, (_, i) => ({ name: `note-${i}.txt`, token: `token-${i}-end` }));

export const shortReply: Step = (reply) => reply.text(SHORT_REPLY);

/**
 * Answers the agent's main conversation with `step`, and returns the live list of its requests. Side requests, such as
 * for a title, offer no tools and get the short reply.
 */
export function playTurns(model: ScriptedModel, step: Step): SeenRequest[] {
  const turns: SeenRequest[] = [];
  model.requests.length = 0;
  model.play((reply, request) => {
    if (request.tools.length === 0) return shortReply(reply, request);
    turns.push(request);
    return step(reply, request);
  });
  return turns;
}

export const longReply: Step = async (reply) => {
  const text = longMarkdown();
  const start = performance.now();
  for (let i = 0; i * DELTA_CHARS < text.length && !reply.over; i++) {
    // Paced by the clock, so that it cannot drift.
    const wait = start + (i * 1000) / DELTAS_PER_SECOND - performance.now();
    if (wait > 0) await sleep(wait);
    reply.text(text.slice(i * DELTA_CHARS, (i + 1) * DELTA_CHARS));
  }
};

export function readNotes(cwd: string): Step {
  let step = 0;
  return (reply, request) => {
    const note = notes[step++];
    return note ? reply.call(...readCall(request, join(cwd, note.name))) : shortReply(reply, request);
  };
}

/** A call to the agent's tool for reading files if it has one, else to its shell. */
function readCall({ tools, toolNames }: SeenRequest, path: string): [string, object] {
  const find = (tool: RegExp, parameter: RegExp): { name: string; key: string; type?: string } | undefined => {
    const found = tools.find(({ name }) => tool.test(name));
    if (!found) return undefined;
    const { properties } = found.schema as { properties: Record<string, { type?: string }> };
    const key = Object.keys(properties).find((key) => parameter.test(key)) ?? "";
    return { name: found.name, key, type: properties[key]?.type };
  };
  const read = find(/^read(_?file)?$/i, /path/i);
  if (read) return [read.name, { [read.key]: path }];
  const shell = find(/^(bash|shell|(run_)?shell_command|exec_command)$/i, /^(cmd|command)$/);
  if (shell) return [shell.name, { [shell.key]: shell.type === "array" ? ["cat", path] : `cat '${path}'` }];
  throw new Error(`There is no read or shell tool among: ${toolNames.join(", ")}`);
}
