import { isUtf8 } from "node:buffer";
import { accessSync, constants, readFileSync, type Stats, statSync } from "node:fs";
import { pauses } from "../../base/paced.ts";
import { fileError, IcodeError } from "../../base/problem.ts";
import { MASK } from "../../base/secrets.ts";
import type { DiffView } from "../result.ts";
import type { Outcome, Plan, Workspace } from "../tool.ts";
import { BOM, toText, withoutBom } from "./bytes.ts";
import { diffView } from "./diff.ts";
import { type Plain, plainForm } from "./forms.ts";
import { inspectFile, refuseBinary, stampOf } from "./inspect.ts";
import { save } from "./save.ts";
import { locate, shortPath } from "./target.ts";

const MAX_FILE_MIB = 16;

export interface CurrentFile {
  path: string;
  name: string;
  /** A byte string without the byte order mark. Undefined if there is no file yet. */
  content: string | undefined;
  /** Whether it has changed since the model last saw it. */
  stale: boolean;
}

export interface Change {
  /** The text that the model wants in the file. */
  incoming: string;
  /** The new content, as a byte string. */
  apply(file: CurrentFile): string;
  report(diff: DiffView): string;
}

/** All that writing and editing have in common: the checks, the diff and the saving. */
export function planChange(path: string, workspace: Workspace, change: Change): Plan {
  const { cwd, policy, secrets, seen } = workspace;
  const pause = pauses();
  const target = locate(path, workspace);
  const { real } = target;
  const name = shortPath(real, cwd);
  const stats = inspectFile(real, cwd);
  const { bytes: old, restore } = (stats && readForChange(real, name, stats)) ?? {};
  const raw = old?.toString("latin1");
  const content = raw && withoutBom(raw);
  const stale = stats !== undefined && seen.has(real) && seen.get(real) !== stampOf(stats);
  const basis = { real, raw };

  const shown = (bytes: string): string => secrets.mask(toText(bytes));
  let changed: string;
  try {
    refuseMisencoding(name, old, change.incoming);
    changed = change.apply({ path: real, name, content, stale });
    const addsMask = content && changed.split(MASK).length > content.split(MASK).length;
    if (addsMask && shown(content) !== toText(content)) {
      const advice = "Use edit_file on the text around it, and leave it out of both strings.";
      throw new IcodeError("masked_secret", `${name} holds a secret that you see as ${MASK}. ${advice}`);
    }
  } catch (error) {
    // Why a change fails tells what the file holds, so that takes the same approval as reading it.
    const findings = old ? policy.read(target) : [];
    if (findings.length === 0) throw error;
    return { findings, subject: () => ({ kind: "read", path: real }), basis, run: () => Promise.reject(error) };
  }

  // Only here may other work come between: from reading the file to saving it, none must.
  const diff = async (): Promise<DiffView> => {
    await pause();
    const before = content && shown(content);
    await pause();
    const after = shown(changed);
    await pause();
    return diffView(name, before, after);
  };
  return {
    findings: policy.write(target),
    subject: async () => ({ kind: "change", diff: await diff() }),
    basis,
    writes: [real],
    async run(): Promise<Outcome> {
      let stamp: string;
      try {
        const bytes = Buffer.from(raw?.startsWith(BOM) ? BOM + withoutBom(changed) : changed, "latin1");
        save(real, restore?.(bytes) ?? bytes, stats);
        stamp = stampOf(statSync(real));
      } catch (error) {
        throw fileError(`write ${name}`, error);
      }
      const view = await diff();
      const outcome = { text: change.report(view), view, rest: "Use read_file to see it." };
      // An edit shows the model its own lines only, not what someone else changed.
      return stale ? outcome : { ...outcome, seen: [real, stamp] };
    },
  };
}

function readForChange(path: string, name: string, { size, mode }: Stats): Plain {
  if (size > MAX_FILE_MIB * 1024 * 1024) {
    throw new IcodeError("too_large", `${name} is over the ${MAX_FILE_MIB} MiB limit for edits. Use a command on it.`);
  }
  // Renaming over a file works whatever its mode, and the superuser may write to anything.
  if ((mode & 0o222) === 0) {
    throw new IcodeError("read_only", `${name} is read-only. If it is meant to change, make it writable first.`);
  }
  try {
    accessSync(path, constants.W_OK);
    const file = plainForm(readFileSync(path));
    refuseBinary(file.bytes, name);
    return file;
  } catch (error) {
    throw fileError(`change ${name}`, error);
  }
}

function refuseMisencoding(name: string, old: Buffer | undefined, incoming: string): void {
  if (!incoming.isWellFormed()) {
    throw new IcodeError("bad_text", "The new text holds half of a surrogate pair. Send the whole character.");
  }
  if (old && !isUtf8(old) && /[^\0-\x7f]/.test(incoming)) {
    const advice =
      "Use edit_file on ASCII text only, which keeps the other bytes, or convert the file with iconv first.";
    throw new IcodeError("not_utf8", `${name} is not UTF-8, so writing other characters would corrupt it. ${advice}`);
  }
}
