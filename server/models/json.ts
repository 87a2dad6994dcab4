import { parseJson } from "../base/json.ts";

/** JSON without half an emoji in it, for which a service would refuse this request and every later one. */
export function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  // JSON.stringify escapes a surrogate only when it stands alone.
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, (match) => (match === "\\\\" ? match : "\ufffd"));
}

/** Whether the text opens a JSON object and ends before closing it. */
export function isCutShort(text: string): boolean {
  if (!text.trimStart().startsWith("{") || parseJson(text) !== undefined) return false;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return false;
  }
  return true;
}
