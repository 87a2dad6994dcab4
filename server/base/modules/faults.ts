import { fileURLToPath } from "node:url";
import { inspect } from "node:util";

export interface Place {
  file: string;
  line?: number;
  column?: number;
}

const MAX_MESSAGE_LENGTH = 4000;

/** Where in a user's code something was thrown. Only their modules have `file:` addresses. */
export function placeIn(error: unknown, path: string): Place | undefined {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const places = [...stack.matchAll(/(?:^|at (?:async )?|\()(file:\/\/\S+?):(\d+)(?::(\d+))?\)?$/gm)].map(
    ([, url = "", line, column]) => ({
      file: fileURLToPath(url),
      line: Number(line),
      column: Number(column) || undefined,
    }),
  );
  return places.find(({ file }) => file.startsWith(path)) ?? places[0];
}

/** As in " at a.ts:3:9", or nothing. */
export function whereIn(error: unknown, path: string): string {
  const place = placeIn(error, path);
  return place ? ` at ${[place.file, place.line, place.column].filter(Boolean).join(":")}` : "";
}

export function describe(thrown: unknown): string {
  const isPlainError = thrown instanceof Error && (thrown.name === "Error" || thrown.name === "GraphError");
  const text = isPlainError
    ? thrown.message
    : thrown instanceof Error || typeof thrown === "string"
      ? String(thrown)
      : inspect(thrown);
  return text.slice(0, MAX_MESSAGE_LENGTH).toWellFormed().trim();
}
