import { isAlias, isNode, visit } from "yaml";
import { isRecord } from "../../base/json.ts";
import { ConfigFault, readConfigText } from "../../config/config-file.ts";
import { frontmatterSchema } from "../../config/skills-schema.ts";
import { keyName, parseYaml, type YamlFile } from "../../config/yaml-file.ts";

const MAX_FRONTMATTER_CHARS = 16_384;
// Other agents take the rest of the line as it is, as in `description: Use when: …` or `argument-hint: [a] [b]`.
const UNQUOTED = /^([\w-]+:[ \t]+)([^\s"'|>&].*)$/gm;

export interface SkillFile {
  name: string;
  description: string;
  compatibility?: string;
  body: string;
}

/** Throws a `ConfigFault`. */
export function readSkillFile(path: string, folderName: string): SkillFile {
  const text = readConfigText(path).replace(/\r\n?/g, "\n");
  const [opening] = /^\s*---[ \t]*(?=\n)/.exec(text) ?? [];
  const closing = opening && /\n---[ \t]*(\n|$)/.exec(text.slice(opening.length));
  if (!opening || !closing) throw new ConfigFault("it must start with its name and description, between two --- lines");
  if (closing.index > MAX_FRONTMATTER_CHARS) {
    throw new ConfigFault(`its frontmatter is longer than ${MAX_FRONTMATTER_CHARS} characters`);
  }
  const end = opening.length + closing.index;
  // The opening line stays, blank, so that a fault has its line's number.
  const { data, error } = frontmatterSchema.safeParse(
    fieldsOf(text.slice(0, end).replace("---", "").replaceAll("\u00a0", " ")),
  );
  if (!data) throw ConfigFault.quoting(`${error.issues[0]?.path.join(".")} ${error.issues[0]?.message}`);
  if (data.name !== folderName) throw new ConfigFault(`its name must be that of its folder, ${folderName}`);
  return { ...data, body: text.slice(end + closing[0].length).trim() };
}

function fieldsOf(frontmatter: string): Record<string, unknown> {
  const { document, lineAt } = parseLeniently(frontmatter);
  visit(document, (_, node) => {
    if (isAlias(node) || (isNode(node) && node.anchor)) {
      throw new ConfigFault("write it without YAML anchors and aliases", lineAt(node.range?.[0]));
    }
  });
  const fields: unknown = document.toJS();
  if (!isRecord(fields)) throw new ConfigFault("its frontmatter must hold lines of the form `key: value`");
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [keyName(key), value ?? undefined]));
}

function parseLeniently(text: string): YamlFile {
  try {
    return parseYaml(text, "failsafe");
  } catch {
    return parseYaml(
      text.replace(UNQUOTED, (_, key, value) => key + JSON.stringify(value)),
      "failsafe",
    );
  }
}
