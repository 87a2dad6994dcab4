import { readFileSync, statSync } from "node:fs";
import { isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import { errorCode, fileError } from "../base/problem.ts";

const MAX_FILE_BYTES = 1024 * 1024;
// To YAML a bare {{NAME}} is a map within a map, which is never what its author meant.
const BARE_PLACEHOLDER = /^([ \t]*[\w-]+:[ \t]+)(\{\{.*\}\})(?=[ \t]*$|[ \t]+#)/gm;

/** What is wrong with a config file. The message completes "FILE, line N: …". */
export class ConfigFault extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export interface YamlEntry {
  /** A scalar is the text as typed, so that `3.10` and `0123` stay what they are. Undefined when blank. */
  value: unknown;
  line: number;
}

/** The top-level keys of a YAML file, in snake_case. Throws a `ConfigFault`, which never quotes the file. */
export function readYamlMap(path: string): Map<string, YamlEntry> {
  const text = readText(path)
    .replace(/\r\n?/g, "\n")
    .replace(BARE_PLACEHOLDER, (_, key, value) => key + JSON.stringify(value));
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  // The parser's own check for repeated keys takes quadratic time.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false, logLevel: "silent" });
  const [error] = document.errors;
  if (error) {
    const kind = error.code.toLowerCase().replaceAll("_", " ");
    throw new ConfigFault(`this is not valid YAML (${kind}). Check the indentation and quotes`, lineAt(error.pos[0]));
  }
  if (!isMap(document.contents)) throw new ConfigFault("it must hold lines of the form `key: value`");

  const entries = new Map<string, YamlEntry>();
  for (const { key, value } of document.contents.items) {
    const name = String(key).trim().toLowerCase().replaceAll("-", "_");
    const line = lineAt(key?.range[0]);
    if (entries.has(name)) throw new ConfigFault(`${name} is set twice. Remove one of them`, line);
    try {
      const typed = isScalar(value) && value.value !== null ? value.source?.trim() || undefined : undefined;
      // The round trip refuses an alias that contains itself.
      const nested = isNode(value) && !isScalar(value) && JSON.parse(JSON.stringify(value.toJS(document)));
      entries.set(name, { value: nested || typed, line });
    } catch {
      throw new ConfigFault(`${name} cannot be read. Write it without YAML aliases`, line);
    }
  }
  return entries;
}

function readText(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new ConfigFault("it is not a regular file");
    if (stats.size > MAX_FILE_BYTES) throw new ConfigFault("it is larger than the limit of 1 MiB");
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (error instanceof ConfigFault) throw error;
    if (errorCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new ConfigFault("save it as UTF-8");
    throw new ConfigFault(fileError("read it", error).message.replace(/^C(.*)\.$/, "c$1"));
  }
}
