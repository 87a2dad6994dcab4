// Node's module hooks in the process of a workflow or an extension. They await nothing, so they suit both `register` and `registerHooks`.
import { readFileSync, statSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import { transform } from "sucrase";
import { errorText } from "../problem.ts";

export interface LoaderData {
  /** The module's file or folder. */
  path: string;
  api: { specifier: string; url: string };
}

const TYPESCRIPT = /\.m?ts$/i;
let data: LoaderData;

export function initialize(given: LoaderData): void {
  data = given;
}

export const resolve: ResolveHook = (specifier, context, next) => {
  if (specifier === data.api.specifier) return { url: data.api.url, shortCircuit: true };
  const { parentURL = "" } = context;
  if (!specifier.startsWith(".") || !TYPESCRIPT.test(parentURL)) return next(specifier, context);
  // TypeScript lets an import leave the extension out, or name the file that would be compiled.
  const isFile = (name: string): boolean =>
    statSync(new URL(name, parentURL), { throwIfNoEntry: false })?.isFile() === true;
  return next([specifier, `${specifier.replace(/\.js$/, "")}.ts`].find(isFile) ?? specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  const file = url.startsWith("file:") ? fileURLToPath(url) : "";
  const inside = `${file}${sep}`.startsWith(`${data.path}${sep}`) ? file.slice(data.path.length) : undefined;
  // The module's own scripts are modules, whatever the project's package.json says.
  const isOwnScript = inside !== undefined && /\.m?js$/i.test(file) && !inside.includes(`${sep}node_modules${sep}`);
  if (!isOwnScript && !TYPESCRIPT.test(file)) return next(url, context);
  return { format: "module", source: runnable(file, url), shortCircuit: true };
};

/** A file without its types. Every line stays where it was. */
export function runnable(file: string, url: string): string {
  const source = readFileSync(file, "utf8").replace(/^\ufeff/, "");
  if (!TYPESCRIPT.test(file)) return source;
  try {
    return transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    const [, message = errorText(error), line, column] = /^(.*) \((\d+):(\d+)\)$/s.exec(errorText(error)) ?? [];
    throw Object.assign(new SyntaxError(message), { stack: `SyntaxError\n    at ${url}:${line ?? 1}:${column ?? 1}` });
  }
}
