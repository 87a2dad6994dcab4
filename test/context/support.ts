import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { drive } from "../agent/harness.ts";
import { calls, type Step } from "../model/index.ts";
import { type Sandbox, type SandboxOptions, sandbox } from "../support/sandbox.ts";

export const WINDOW = 32_000;

export const prose = (tokens: number, word = "filler"): string => `${word} `.repeat(tokens).trim();

/** In one delta, which is quicker than a word at a time. */
export const says =
  (text: string, call?: [name: string, args: object]): Step =>
  (reply) => {
    reply.text(text);
    if (call) reply.call(...call);
  };

export function sideKind({ messages }): "summary" | "last_words" | "recall" | undefined {
  const asked = messages.at(-1).role === "user" ? messages.at(-1).text : "";
  if (asked.includes("Summarise the conversation so far")) return "summary";
  if (asked.includes("is about to leave your context")) return "last_words";
  return asked.includes("Answer from the record") ? "recall" : undefined;
}

const notes: Step = (reply, request) => says(`The ${sideKind(request)} text.`)(reply, request);

/** Plays `steps` in order for the conversation itself, and `side` for every request about it. */
export function withNotes(steps: Step[] | Step, side: Step = notes): Step {
  let played = 0;
  return (reply, request) =>
    (sideKind(request) ? side : typeof steps === "function" ? steps : steps[played++])(reply, request);
}

/** About `tokens` of a tool's result. */
export const reads = (tokens: number): Step => calls("read_file", { path: "big.txt", limit: Math.ceil(tokens / 14) });

export interface SmallOptions extends SandboxOptions {
  context?: Record<string, unknown>;
}

export function smallOptions({ context = {}, files, profile, ...rest }: SmallOptions): SandboxOptions {
  const big = `${prose(10)}\n`.repeat(2500);
  return {
    ...rest,
    profile: { max_context_tokens: WINDOW, ...profile },
    files: { "big.txt": big, "~/.icode/settings.yaml": stringify({ context }), ...files },
  };
}

/** A sandbox whose model has a small window, and holds icode to it. */
export async function small(options: SmallOptions = {}): Promise<Sandbox> {
  const box = await sandbox(smallOptions(options));
  box.model.configure({ windowTokens: WINDOW });
  return box;
}

/** The core, with a way to run one turn. It skips each wait for a retry. */
export async function talk(box: Sandbox, options = {}) {
  const core = await drive(box, { approval: "bypass", ...options }, (event, send) => {
    if (event.activity?.kind === "retry") send({ type: "continue" });
  });
  return {
    ...core,
    turn: (text: string) => {
      core.prompt(text);
      return core.idle();
    },
    compact: (instruction = "") => {
      core.send({ type: "compact", instruction });
      return core.idle();
    },
    warnings: () => core.events.flatMap((event) => (event.type === "warning" ? event.problem.code : [])),
  };
}

export const sent = (box: Sandbox): string =>
  box.model.requests
    .at(-1)
    .messages.map(({ text }) => text)
    .join("\n");

/** By path, the content of each file of every session. */
export function sessionFiles(box: Sandbox): Record<string, string> {
  const found = readdirSync(join(box.icodeHome, "sessions"), { recursive: true, withFileTypes: true });
  const paths = found.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "utf8")]));
}
