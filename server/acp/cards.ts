import { resolve } from "node:path";
import type { ToolCall as Card, ToolCallContent, ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk";
import { parseJson } from "../base/json.ts";
import { printable, printableLine, shorten } from "../base/printable.ts";
import { fenced } from "../base/quoting.ts";
import { expandHome } from "../base/tilde.ts";
import type { ToolCall } from "../models/conversation.ts";
import type { CallLabel, DiffView, ToolResult } from "../tools/result.ts";

const MAX_TITLE_CHARS = 200;
const KINDS: Partial<Record<CallLabel["kind"], ToolKind>> = {
  "filesystem.read": "read",
  doc_converter: "read",
  "filesystem.write": "edit",
  search: "search",
  web_search: "search",
  web_fetch: "fetch",
  shell: "execute",
  todo: "think",
};

export function titleOf(text: string): string {
  return printableLine(shorten(text, MAX_TITLE_CHARS));
}

/** How the editor is first shown a call. */
export function cardOf({ id, name, arguments: json }: ToolCall, label: CallLabel | undefined, cwd: string): Card {
  const { target = "", kind: ours = "unknown" } = label ?? {};
  const kind = KINDS[ours] ?? "other";
  const hasPath = target && (kind === "read" || kind === "edit");
  return {
    ...{ toolCallId: id, name, kind, status: "pending", rawInput: parseJson(json) },
    title: titleOf(kind === "execute" && target ? target : `${name} ${target}`.trim()),
    locations: hasPath ? [{ path: resolve(cwd, expandHome(target, process.env)) }] : [],
  };
}

/** Editors read text as Markdown, in which a tool's output could draw links and pictures. */
export function verbatim(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text: fenced(printable(text)) } };
}

/** One diff for each hunk, since the log does not keep whole files. */
export function changeOf(diff: DiffView, cwd: string): Required<Pick<Card, "content" | "locations">> {
  const path = resolve(cwd, diff.path);
  const side = (lines: string[], without: string): string =>
    lines.flatMap((line) => (line.startsWith(without) ? [] : `${line.slice(1)}\n`)).join("");
  const content = diff.hunks.map(
    ({ lines }): ToolCallContent => ({
      ...{ type: "diff", path },
      oldText: diff.created ? null : side(lines, "+"),
      newText: side(lines, "-"),
    }),
  );
  if (diff.omitted) content.push(verbatim(`${diff.omitted} more lines of this change are not shown.`));
  const first = diff.hunks[0];
  const line = first && first.newStart + first.lines.findIndex((each) => !each.startsWith(" "));
  return { content, locations: [{ path, line }] };
}

export function endOf({ status, text, view }: ToolResult, cwd: string): Omit<ToolCallUpdate, "toolCallId"> {
  const shown = view?.kind === "diff" ? changeOf(view, cwd) : { content: text.trim() ? [verbatim(text)] : [] };
  return { status: status === "ok" ? "completed" : "failed", ...shown };
}
