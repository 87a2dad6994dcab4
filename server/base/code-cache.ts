import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { attempt } from "./problem.ts";

// A chunk is named for its content, so its cache is never stale.
const CHUNK = /^\/[\w.-]+-[\w-]{8}\.cjs$/;

// V8 takes compiled code back only under the flags that it was made with, so they are part of each file's name.
let flags = "";
let unsaved: { script: Script; path: string }[] = [];

/**
 * Keeps the bytecode of icode's own chunks from one start to the next, which Node 20 cannot do itself. It is saved
 * late, so that it includes the functions that this `command` came to use. Without it, icode only starts more slowly.
 */
export function useCodeCache(chunkFolder: string, command: string): void {
  const folder = cacheFolder();
  if (!folder) return;
  const nodeRequire = Module.createRequire(`${chunkFolder}/`);
  const paths = nodeRequire.resolve.paths("package") ?? [];
  const compile = Reflect.get(Module.prototype, "_compile");

  /** A run loads fifty chunks, and Node's search for each would take as long as reading its cache. */
  const require = Object.assign((id: string): unknown => {
    if (!id.startsWith("./") || !CHUNK.test(id.slice(1))) return nodeRequire(id);
    const file = chunkFolder + id.slice(1);
    if (nodeRequire.cache[file]) return nodeRequire.cache[file].exports;
    const source = attempt(() => readFileSync(file).toString());
    // Node says what is wrong with it.
    if (source === undefined) return nodeRequire(id);
    const chunk = Object.assign(new Module(file), { filename: file, paths });
    nodeRequire.cache[file] = chunk;
    try {
      compileCached.call(chunk, source, file);
    } catch (error) {
      delete nodeRequire.cache[file];
      throw error;
    }
    return Object.assign(chunk, { loaded: true }).exports;
  }, nodeRequire);

  function compileCached(this: Module, source: string, file: string, ...rest: unknown[]): unknown {
    const name = file.slice(chunkFolder.length);
    const isChunk = file.startsWith(chunkFolder) && CHUNK.test(name);
    const path = `${folder}/${command}${flags}-${name.slice(1)}.bin`;
    const cachedData = isChunk ? attempt(() => readFileSync(path)) : undefined;
    // A cached script cannot import an ES module.
    if (!cachedData && (!isChunk || /[^.\w`]import\(/.test(source))) return compile.call(this, source, file, ...rest);
    const script = new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, {
      filename: file,
      cachedData,
    });
    if (script.cachedDataRejected !== false) unsaved.push({ script, path });
    return script.runInThisContext()(this.exports, require, this, file, chunkFolder);
  }

  Reflect.set(Module.prototype, "_compile", compileCached);
  process.on("exit", save);
}

function setV8Flag(flag: string): void {
  if (flags.includes(flag)) return;
  save();
  process.getBuiltinModule("node:v8").setFlagsFromString(flag);
  flags += flag;
}

/** For a process whose output is garbage at once: a larger young generation would only cost it some 30 MB. */
export function keepHeapSmall(): void {
  setV8Flag("--semi-space-growth-factor=1");
}

const STEADY_FLAGS = [
  // At its usual pace the optimising compiler spends more on small updates than it ever wins back, and pages in 5 MiB.
  "--interrupt-budget=8000000 --max-bytecode-size-for-early-opt=0",
  // There is too little garbage to be worth waking other threads for.
  "--no-parallel-scavenge",
  // V8 takes so little for idleness, and would stop to shrink the heap eight seconds into a reply.
  "--gc-memory-reducer-start-delay-ms=60000",
].join(" ");

/** Tunes V8 for a stream of small updates. Its later versions lack some of these flags, and would complain of them. */
export function tuneForSmallSteps(): void {
  if (process.versions.node.startsWith("20.")) setV8Flag(STEADY_FLAGS);
}

/** The cache is code, so a folder that anyone else could write to is not used. */
function cacheFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = join(process.env.TMPDIR || "/tmp", `icode-code-${user}-${process.version}`);
  return attempt(() => {
    if (user === undefined) return undefined;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    return stats.isDirectory() && stats.uid === user && (stats.mode & 0o077) === 0 ? folder : undefined;
  });
}

function save(): void {
  const folder = unsaved.length > 0 && cacheFolder();
  for (const { script, path } of folder ? unsaved : []) {
    attempt(() => {
      writeFileSync(`${path}.${process.pid}`, script.createCachedData());
      renameSync(`${path}.${process.pid}`, path);
    });
  }
  unsaved = [];
}
