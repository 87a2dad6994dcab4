import { appendFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { MiB } from "../../shared/limits.ts";
import { printable } from "../base/printable.ts";
import { fileError, type Problem } from "../base/problem.ts";
import type { AuditEvent } from "./roles.ts";

const VERSION = 1;
const MAX_FILE_BYTES = 4 * MiB;
const MAX_TEXT_LENGTH = 2000;

/** Never throws. */
export type Audit = (event: AuditEvent) => void;

/** Appends to `audit.jsonl`. A full file becomes `audit.1.jsonl`, in place of the one before. */
export function openAudit(folder: string, mask: (text: string) => string, warn: (problem: Problem) => void): Audit {
  const path = join(folder, "audit.jsonl");
  const clean = (_: string, value: unknown): unknown =>
    typeof value === "string" ? printable(mask(value).slice(0, MAX_TEXT_LENGTH)) : value;
  let failing = false;
  return ({ event, ...facts }) => {
    const line = JSON.stringify({ version: VERSION, time: new Date().toISOString(), event, ...facts }, clean);
    try {
      const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      if (bytes >= MAX_FILE_BYTES) renameSync(path, join(folder, "audit.1.jsonl"));
      // A failed write may have left half a line.
      appendFileSync(path, `${failing ? "\n" : ""}${line}\n`, { mode: 0o600 });
      failing = false;
    } catch (error) {
      if (!failing) warn(fileError(`write the audit log ${path}`, error));
      failing = true;
    }
  };
}
