import { ConfigFault, readConfigText } from "../../config/config-file.ts";
import { shapeOf } from "../../config/shape.ts";
import { parseYaml, plainData } from "../../config/yaml-file.ts";
import { type HookFields, type HookSettings, hooksSchema, isGate } from "./schema.ts";
import type { HookSource } from "./sources.ts";

export interface Hook extends HookFields {
  source: HookSource;
  /** What `execution` comes to, with its defaults. */
  mode: NonNullable<HookFields["execution"]["mode"]>;
  onError: NonNullable<HookFields["execution"]["on_error"]>;
  timeoutSeconds: number;
  detaches: boolean;
  /** The line of a key within it, such as `run.path`, or of the nearest one above. */
  lineOf(key: string): number;
}

export interface Diagnostic {
  line: number;
  severity: "error" | "warning";
  code: string;
  message: string;
}

/** With any fault it has no hooks. */
export interface HooksFile {
  source: HookSource;
  settings: HookSettings;
  hooks: Hook[];
  faults: Diagnostic[];
}

const DEFAULT_TIMEOUT_SECONDS = 30;
const shape = shapeOf(hooksSchema);

export const fault = (line: number, code: string, message: string): Diagnostic => ({
  line,
  severity: "error",
  code,
  message,
});

export function readHooksFile(source: HookSource): HooksFile {
  const invalid = (faults: Diagnostic[]): HooksFile => ({ source, settings: {}, hooks: [], faults });
  const lines = new Map<string, number>();
  const lineOf = (keys: PropertyKey[]): number => {
    const nearest = keys.map((_, end) => {
      const prefix = `${keys.slice(0, end + 1).join(".")}.`;
      // An item of a list has no line of its own.
      return lines.get(prefix) ?? lines.get(`${prefix}id.`) ?? lines.get(`${prefix}event.`);
    });
    return nearest.findLast(Boolean) ?? 1;
  };
  let text = source.text;
  let plain: unknown;
  try {
    text ??= readConfigText(source.path);
    plain = plainData(parseYaml(text), shape, lines);
  } catch (error) {
    if (!(error instanceof ConfigFault)) throw error;
    return invalid([fault(error.line ?? 1, text === undefined ? "unreadable" : "syntax", error.message)]);
  }

  const { data, error } = hooksSchema.safeParse(plain);
  if (error) {
    // A misspelt key also leaves one missing, and the misspelling is the cause.
    const issues = error.issues.toSorted((a, b) => Number("keys" in b) - Number("keys" in a));
    return invalid(
      issues.map((issue) => {
        const isUnknown = issue.code === "unrecognized_keys";
        const keys = [...issue.path, ...(isUnknown ? issue.keys.slice(0, 1) : [])];
        const name = keys.slice(keys.length > 2 && keys[0] === "hooks" ? 2 : 0).join(".") || "it";
        const what = isUnknown ? "is not a key here. Check its spelling and indentation" : issue.message;
        return fault(lineOf(keys), keys.at(-1) === "regex" ? "regex" : "schema", `${name} ${what}`);
      }),
    );
  }
  const hooks = data.hooks.map((fields, index) => ({
    ...settled(fields),
    source,
    lineOf: (key: string): number => lineOf(["hooks", index, ...key.split(".")]),
  }));
  const ids = new Set<string>();
  const twice = hooks.find(({ id }) => ids.size === ids.add(id).size);
  if (twice) return invalid([fault(twice.lineOf("id"), "schema", `the id ${twice.id} is used twice. Rename one`)]);
  return { source, settings: data.settings, hooks, faults: [] };
}

function settled(fields: HookFields): Omit<Hook, "source" | "lineOf"> {
  const { event, execution } = fields;
  const mode = execution.mode ?? (isGate(event) ? "blocking" : "fire_and_forget");
  const canBlock = isGate(event) && mode === "blocking";
  const wanted = execution.on_error ?? "block";
  return {
    ...fields,
    mode,
    onError: wanted === "block" && !canBlock ? "warn" : wanted,
    timeoutSeconds: execution.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS,
    detaches: execution.detach && mode === "fire_and_forget",
  };
}
