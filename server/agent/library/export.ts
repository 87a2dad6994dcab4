import { fenced } from "../../base/quoting.ts";
import type { Secrets } from "../../base/secrets.ts";
import type { Entry } from "../../sessions/entries.ts";
import { readBranch } from "../../sessions/parse.ts";
import { type SessionStore, titleIn } from "../../sessions/store.ts";

/** The present branch of a session, in pieces, since one string could not hold the largest. */
export function* exportSession(
  store: SessionStore,
  id: string,
  format: "markdown" | "json",
  secrets: Secrets,
): Generator<string> {
  const { header, entries } = readBranch(store.logPath(id));
  const index = store.readIndex(id);
  const facts = { version: 1, id, title: titleIn(index ?? {}), cwd: index?.cwd ?? header?.cwd, at: header?.at };
  if (format === "json") {
    const masked = (value: object): string =>
      JSON.stringify(value, (_, each) => (typeof each === "string" ? secrets.mask(each) : each));
    yield `${masked(facts).slice(0, -1)},"entries":[`;
    for (const [at, entry] of entries.entries()) {
      yield `${at ? "," : ""}\n${masked(entry.type === "compaction" ? { ...entry, items: undefined } : entry)}`;
    }
    yield "\n]}\n";
    return;
  }
  const started = facts.at ? `\n- Started: ${new Date(facts.at).toISOString()}` : "";
  yield `# ${facts.title || "Session"}\n\n- Session: ${id}\n- Directory: ${facts.cwd ?? "unknown"}${started}\n`;
  const names = new Map<string, string>();
  for (const entry of entries)
    for (const block of blocksOf(entry, names)) if (block) yield `\n${secrets.mask(block)}\n`;
}

function blocksOf(entry: Entry, names: Map<string, string>): string[] {
  switch (entry.type) {
    case "prompt": {
      const attached = [...(entry.images ?? []).map(({ name }) => name), ...(entry.files ?? [])];
      return [`## ${entry.from ?? "User"}`, entry.text.trimEnd(), ...attached.map((name) => `Attached: ${name}`)];
    }
    case "reply": {
      const { text, calls } = entry.reply;
      for (const { id, name } of calls) names.set(id, name);
      const made = calls.flatMap((call) => [`### Call: ${call.name}`, fenced(call.arguments, "json")]);
      return ["## Agent", text.trim(), ...made];
    }
    case "tool_result":
      return [
        `### Result: ${names.get(entry.callId) ?? "call"} (${entry.result.status})`,
        fenced(entry.result.text, "text"),
      ];
    case "command":
      return [`## Command run by ${entry.from ?? "the user"}`, fenced(entry.command, "sh")];
    case "command_result":
      return [fenced(entry.result.text, "text")];
    case "compaction":
      return entry.summary ? ["## Summary of earlier turns", entry.summary] : [];
    case "turn_end":
      return entry.outcome === "done"
        ? []
        : [`_The turn ${entry.problem ? `failed: ${entry.problem.message}` : "was interrupted."}_`];
    default:
      return [];
  }
}
