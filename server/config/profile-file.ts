import { toProblem } from "../base/problem.ts";
import { readIfThere } from "./config-edit.ts";
import { ConfigFault, locate } from "./config-file.ts";
import { type FormData, fromForm, toForm } from "./form-data.ts";
import type { Shape } from "./shape.ts";
import { editYaml } from "./yaml-edit.ts";
import { parseYaml, plainData } from "./yaml-file.ts";

/** An agent's or a model's file, opened for editing. */
export interface ProfileFile {
  /** Unset: it has yet to be given one. */
  path?: string;
  /** What was on disk when it was opened. Unset: nothing. */
  text?: string;
  data: FormData;
  /** Why it cannot be read, and so cannot be changed. */
  fault?: string;
}

export function openProfileFile(path: string, shape: Shape): ProfileFile {
  try {
    const text = readIfThere(path);
    const data = toForm(shape, plainData(parseYaml(text ?? ""), shape)) as FormData;
    if ((data.version ?? "1") !== "1") throw new ConfigFault("it is of a newer format. Upgrade icode");
    return { path, text, data };
  } catch (error) {
    const fault = error instanceof ConfigFault ? locate(path, error) : toProblem(error).message;
    return { path, data: toForm(shape, {}) as FormData, fault };
  }
}

/** The file's text with what the form says. Throws a `ConfigFault`. */
export function profileText({ text = "version: 1\n", data }: ProfileFile, shape: Shape): string {
  const written = (form: unknown): unknown => ({ ...(fromForm(shape, form) as FormData), version: undefined });
  return editYaml(text, written(toForm(shape, plainData(parseYaml(text), shape))), written(data));
}
