import { parse } from "unbash";

type Parsed = ReturnType<typeof parse>;

let last: { source: string; script: Parsed } | undefined;

/** One command is judged, offered for remembering and then tracked, and all three read the same tree. */
export function parseScript(source: string): Readonly<Parsed> {
  if (last?.source !== source) last = { source, script: parse(source) };
  return last.script;
}
