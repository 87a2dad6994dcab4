import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { fileError, IcodeError } from "../../base/problem.ts";
import type { Image } from "../../models/conversation.ts";
import { convertImage } from "../../tools/convert/convert.ts";
import { imageFormat, MAX_DOCUMENT_MIB, MAX_IMAGE_MIB } from "../../tools/files/formats.ts";
import { inspectFile, refuseOver } from "../../tools/files/inspect.ts";
import { locate } from "../../tools/files/target.ts";
import type { ToolboxOptions } from "../../tools/toolbox.ts";
import type { Attached } from "../queue.ts";

// What every service takes in one request.
const MAX_FILES = 20;

interface Source {
  path: string;
  name: string;
  isImage: boolean;
}

/** Every file is looked at before any is copied. Images go to a model that can see them, and the rest become paths. */
export async function attach(paths: string[], options: ToolboxOptions): Promise<Attached> {
  if (paths.length > MAX_FILES) {
    throw new IcodeError("too_many_files", `A message takes at most ${MAX_FILES} files. Send them in several.`);
  }
  const sources = await Promise.all(paths.map((path) => examine(path, options)));
  const isShown = ({ isImage }: Source): boolean => isImage && options.vision;
  const images: Image[] = await Promise.all(sources.filter(isShown).map((source) => convertImage(source, options)));
  const others = sources.filter((source) => !isShown(source));
  const files = await Promise.all(others.map((source) => copy(source, options.imageFolder)));
  return { ...(images.length > 0 && { images }), ...(files.length > 0 && { files }) };
}

async function examine(given: string, options: ToolboxOptions): Promise<Source> {
  const [path, name] = [locate(given, options).real, basename(given)];
  const stats = inspectFile(path, options.cwd);
  if (!stats) throw new IcodeError("not_found", `The attached file ${name} no longer exists. Attach it again.`);
  const start = await buffer(createReadStream(path, { end: 15 })).catch((error: unknown) => {
    throw fileError(`attach ${name}`, error);
  });
  const isImage = imageFormat(start) !== undefined;
  refuseOver(isImage ? MAX_IMAGE_MIB : MAX_DOCUMENT_MIB, name, stats);
  return { path, name, isImage };
}

/** It keeps its name, which tells the model what it is, in a folder of its own. */
async function copy({ path, name }: Source, folder: string): Promise<string> {
  const target = join(folder, randomUUID().slice(0, 8), name.replace(/\p{Cc}/gu, "_"));
  try {
    await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    await pipeline(createReadStream(path), createWriteStream(target, { mode: 0o600 }));
    return target;
  } catch (error) {
    await rm(dirname(target), { recursive: true, force: true }).catch(() => {});
    throw fileError(`attach ${name}`, error);
  }
}
