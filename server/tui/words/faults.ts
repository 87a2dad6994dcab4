import { asItIs } from "./translation.ts";

/** What the schemas and the loaders find wrong with a value, an extension or the record of changes. */
export const faults = {
  say: asItIs,
  inField: (field: string, fault: string): string => `${field}${/\d$/.test(field) ? ":" : ""} ${fault}.`,
  ofExtension: asItIs,
  /** Why some changes are not on record. */
  gap: asItIs,
};
