import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { createReadStream, lstatSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { MiB } from "../../shared/limits.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import { fingerprintImports } from "../config/fingerprints.ts";

const MAX_ENTRY_BYTES = 4 * MiB;
const MAX_FOLDER_ITEMS = 1000;
const MAX_FOLDER_BYTES = 512 * MiB;
const MAX_SHOWN_BYTES = 16 * MiB;

/** Where a workflow lies. */
export interface Location {
  id: string;
  origin: "workdir" | "global" | "builtin";
  /** Its file, or its folder. */
  path: string;
  entry: string;
}

export interface SourceFile {
  /** From the workflow's folder. */
  name: string;
  bytes: number;
  /** Unset if it is not text, or too large to show. */
  text?: string;
}

export interface Source extends Location {
  /** Of the name and content of every file, and of the scripts that they import. */
  hash: string;
  /** The entry comes first. */
  files: SourceFile[];
}

/** A workflow's files, unread. Throws, with the reason, if it cannot be used. */
export function listFiles({ path, entry }: Pick<Location, "path" | "entry">): SourceFile[] {
  const refuse = (why: string): IcodeError => new IcodeError("bad_source", `${path} is skipped: ${why}.`);
  const root = dirname(entry);
  const names = path === entry ? [basename(entry)] : [""];
  const files: SourceFile[] = [];
  let total = 0;
  try {
    for (const name of names) {
      const file = join(root, name);
      const stats = lstatSync(file);
      // The review shows the text, so a link must not be able to put just any file on the screen.
      if (stats.isSymbolicLink()) throw refuse(`${name || "it"} is a link. Put the thing itself there`);
      if (stats.isDirectory()) {
        const inside = readdirSync(file).filter((each) => !each.startsWith("."));
        if (names.length + inside.length > MAX_FOLDER_ITEMS + 1)
          throw refuse("it holds over 1,000 items. Move some out");
        names.push(...inside.sort().map((each) => join(name, each)));
        continue;
      }
      if (!stats.isFile()) throw refuse(`${name} is not a plain file. Remove it`);
      if (file === entry && stats.size > MAX_ENTRY_BYTES) throw refuse(`${name} is over 4 MiB. Split it`);
      total += stats.size;
      if (total > MAX_FOLDER_BYTES) throw refuse("it holds over 512 MiB. Move the data out");
      files[file === entry ? "unshift" : "push"]({ name, bytes: stats.size });
    }
  } catch (error) {
    throw fileError(`read ${path}`, error);
  }
  return files;
}

export async function readSource(location: Location): Promise<Source> {
  const files = listFiles(location);
  const whole = createHash("sha256");
  let room = MAX_SHOWN_BYTES;
  for (const file of files) {
    const path = join(dirname(location.entry), file.name);
    const own = createHash("sha256");
    try {
      if (file.bytes > Math.min(room, MAX_ENTRY_BYTES))
        for await (const chunk of createReadStream(path)) own.update(chunk);
      else {
        const bytes = await readFile(path);
        own.update(bytes);
        // Code is shown whatever it holds, or a stray byte could hide it from the review.
        if (/\.[cm]?[jt]s$/i.test(path) || (isUtf8(bytes) && !bytes.includes(0))) file.text = bytes.toString();
        room -= file.text?.length ?? 0;
      }
    } catch (error) {
      throw fileError(`read ${path}`, error);
    }
    whole.update(`${file.name}\0${own.digest("hex")}\0`);
  }
  const { id, origin, path, entry } = location;
  try {
    whole.update(fingerprintImports(files.map(({ name }) => join(dirname(entry), name))));
  } catch (error) {
    throw fileError(`read what ${path} imports`, error);
  }
  return { id, origin, path, entry, hash: whole.digest("hex"), files };
}

/** For the screen and the records. */
export function masked(source: Source, secrets: Secrets): Source {
  return { ...source, files: source.files.map((file) => ({ ...file, text: file.text && secrets.mask(file.text) })) };
}
