import { asItIs } from "./translation.ts";

/** What the schemas and the loaders find wrong with a value, a file, an extension or the record of changes. */
export const faults = {
  say: asItIs,
  inField: (field: string, fault: string): string => `${field}${/\d$/.test(field) ? ":" : ""} ${fault}.`,
  /** One that starts with the file's path. */
  inFile: asItIs,
  ofExtension: asItIs,
  /** Why some changes are not on record. */
  gap: asItIs,
};
