/// <reference types="vite/types/importMeta.d.ts" />
import type { Translation } from "./translation.ts";

/** Each file in `zh` translates the catalogue of its name. */
export const translations: Translation[] = Object.values(
  import.meta.glob<Translation>("./zh/*.ts", { eager: true, import: "chinese" }),
);
