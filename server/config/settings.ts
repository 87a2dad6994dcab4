import type { Env } from "../base/home.ts";
import type { Problem } from "../base/problem.ts";

export interface Settings {
  /** Unset: follow the terminal's background. */
  theme?: string;
  /** Id or name of the model profile to use when `--model` is not given. */
  modelProfile?: string;
  maxRetries: number;
  promptHistory: boolean;
}

/** Reads the `ICODE_*` variables. A bad value is reported and the default applies. */
export function loadSettings(env: Env): { settings: Settings; warnings: Problem[] } {
  const warnings: Problem[] = [];
  const read = (name: string, pattern = /./, expected = ""): string | undefined => {
    const value = env[name]?.trim();
    if (!value || pattern.test(value)) return value || undefined;
    warnings.push({ code: "bad_setting", message: `${name}=${value} is ignored. Set it to ${expected}.` });
    return undefined;
  };
  const flag = (name: string): boolean =>
    /^(1|true|yes|on)$/i.test(read(name, /^(1|true|yes|on|0|false|no|off)$/i, "1 or 0") ?? "");
  const settings = {
    theme: read("ICODE_THEME"),
    modelProfile: read("ICODE_MODEL_PROFILE"),
    maxRetries: Number(read("ICODE_MAX_RETRIES", /^\d+$/, "a whole number") ?? 10),
    promptHistory: !flag("ICODE_HISTORY_DISABLE"),
  };
  return { settings, warnings };
}
