import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, type ParsedNode, parseDocument } from "yaml";
import { ConfigFault, readConfigText } from "./config-file.ts";
import type { Shape } from "./shape.ts";

// To YAML a bare {{NAME}} is a map within a map, which is never what its author meant.
const BARE_PLACEHOLDER = /^([ \t]*[\w-]+:[ \t]+)(\{\{.*\}\})(?=[ \t]*$|[ \t]+#)/gm;

// Text copied from a web page has no-break spaces, which YAML takes for a part of the key or value.
const LINE_START = /^[ \u00a0]*(?:-[ \u00a0]+)?(?:[\w.-]+\u00a0*:[ \u00a0]*)?/gm;

// Profiles are read again at each switch and by each dialog, and parsing them is most of that work.
const KEPT = { files: 500, chars: 16_000 };
const parsed = new Map<string, YamlFile>();

export interface YamlEntry {
  /** A scalar is the text as typed, so that `3.10` and `0123` stay what they are. Undefined when blank. */
  value: unknown;
  line: number;
  node?: unknown;
}

export interface YamlFile {
  document: Document.Parsed;
  lineAt(offset?: number): number;
}

/** Keys are the same in any letter case, and with hyphens for underscores. */
export function keyName(key: unknown): string {
  return String(key).trim().toLowerCase().replaceAll("-", "_");
}

/**
 * Throws a `ConfigFault`, which never quotes the text. With `failsafe` every scalar is text, and only then may the
 * document be changed.
 */
export function parseYaml(source: string, schema: "core" | "failsafe" = "core"): YamlFile {
  if (schema === "failsafe" || source.length > KEPT.chars) return parse(source, schema);
  if (parsed.size > KEPT.files) parsed.clear();
  const file = parsed.get(source) ?? parse(source, schema);
  parsed.set(source, file);
  return file;
}

function parse(source: string, schema: "core" | "failsafe"): YamlFile {
  const text = source
    .replace(/\r\n?/g, "\n")
    .replace(LINE_START, (start) => start.replaceAll("\u00a0", " "))
    .replace(BARE_PLACEHOLDER, (_, key, value) => key + JSON.stringify(value));
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  // The parser's own check for repeated keys takes quadratic time.
  const document = parseDocument(text, {
    schema,
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
    logLevel: "silent",
  });
  const [error] = document.errors;
  if (error) {
    if (/^\s*```/.test(text)) throw new ConfigFault("this is a Markdown code block. Remove the ``` lines", 1);
    const kind = error.code.toLowerCase().replaceAll("_", " ");
    throw new ConfigFault(`this is not valid YAML (${kind}). Check the indentation and quotes`, lineAt(error.pos[0]));
  }
  return { document, lineAt };
}

/** The top-level keys of a YAML file, in snake_case. */
export function readYamlMap(path: string): Map<string, YamlEntry> {
  const file = parseYaml(readConfigText(path));
  return entriesOf(file.document.contents, file);
}

/** The keys of one map within a file, in snake_case unless `nameOf` says otherwise. */
export function entriesOf(
  map: unknown,
  { document, lineAt }: YamlFile,
  nameOf: (key: unknown) => string = keyName,
): Map<string, YamlEntry> {
  if (!isMap<ParsedNode, ParsedNode | null>(map)) throw new ConfigFault("it must hold lines of the form `key: value`");
  const entries = new Map<string, YamlEntry>();
  for (const { key, value } of map.items) {
    const name = nameOf(key);
    const line = lineAt(key?.range[0]);
    if (entries.has(name)) throw new ConfigFault(`${name} is set twice. Remove one of them`, line);
    try {
      const typed = isScalar(value) && value.value !== null ? value.source?.trim() || undefined : undefined;
      // The round trip refuses an alias that contains itself.
      const nested = isNode(value) && !isScalar(value) && JSON.parse(JSON.stringify(value.toJS(document)));
      entries.set(name, { value: nested || typed, line, node: value });
    } catch {
      throw new ConfigFault(`${name} cannot be read. Write it without YAML aliases`, line);
    }
  }
  return entries;
}

/**
 * A file as plain data, with scalars as text and keys in snake_case, but for those of a map in `shape`. `lines` gets the
 * line of each path in it.
 */
export function plainData(file: YamlFile, shape: Shape, lines: Map<string, number> = new Map()): unknown {
  function plain(node: unknown, within: Shape | undefined, path: string): unknown {
    if (!isNode(node)) return undefined;
    if (within?.type === "json") return node.toJS(file.document);
    if (isScalar(node)) return node.value === null ? undefined : (node.source ?? String(node.value));
    if (isSeq(node)) {
      const item = within?.type === "list" ? within.item : undefined;
      return node.items.map((each, index) => plain(each, item, `${path}${index}.`));
    }
    if (!isMap(node))
      throw new ConfigFault(`${path.slice(0, -1)} cannot be read. Write it without YAML aliases`, lines.get(path));
    const fields = [...entriesOf(node, file, within?.type === "map" ? String : keyName)].map(([key, entry]) => {
      // To YAML, `{ a:b }` is a key without a value, which would be passed over as a blank one.
      if (!entry.node && key.includes(":")) throw new ConfigFault("a colon needs a plain space after it", entry.line);
      lines.set(`${path}${key}.`, entry.line);
      const inner = within?.type === "group" ? within.fields[key] : within?.type === "map" ? within.value : undefined;
      return [key, plain(entry.node, inner, `${path}${key}.`)];
    });
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  return plain(file.document.contents, shape, "") ?? {};
}
