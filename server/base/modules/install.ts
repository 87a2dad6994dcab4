import nodeModule from "node:module";
import { pathToFileURL } from "node:url";
import type { LoaderData } from "./loader.ts";

const require = nodeModule.createRequire(import.meta.url);

/** It is an entry of the build, since an older Node loads it by its address. */
export const loader = (): typeof import("./loader.ts") => require("./module-loader.cjs");

/**
 * Lets this process import a user's module, TypeScript or not. `api` is the part of our package that it may import, such
 * as `workflows` for `icode/workflows`.
 */
export function installHooks(path: string, api: string): void {
  const urlOf = (entry: string): string => pathToFileURL(require.resolve(`./${entry}.cjs`)).href;
  const data: LoaderData = { path, api: { specifier: `icode/${api}`, url: urlOf(api) } };
  // Newer Nodes run hooks in the same thread, and are giving up the other way.
  const { registerHooks } = nodeModule as { registerHooks?(hooks: object): void };
  if (registerHooks) {
    const { initialize, resolve, load } = loader();
    initialize(data);
    registerHooks({ resolve, load });
  } else nodeModule.register(urlOf("module-loader"), { data });
}
