import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { attempt } from "./problem.ts";
import { withUsualFlags } from "./v8-flags.ts";

// A chunk is named for its content, so its cache is never stale.
const CHUNK = /^\/[\w.-]+-[\w-]{8}\.cjs$/;
const BEFORE = Buffer.from("(function(exports,require,module,__filename,__dirname){");
const AFTER = Buffer.from("\n})");

// A cache is saved again once this start has compiled that much more of its chunk.
const GROWTH = 1.1;
// A shorter start is spared the check, which takes some milliseconds.
const LONG_START_S = 5;

interface Loaded {
  script: Script;
  path: string;
  /** The size of the cache that V8 took, if it took one. */
  bytes: number;
}

/**
 * Keeps the bytecode of icode's own chunks from one start to the next, which Node 20 cannot do itself. It is saved
 * late, so that it includes the functions that this `command` came to use. Without it, icode only starts more slowly.
 */
export function useCodeCache(chunkFolder: string, command: string): void {
  const folder = cacheFolder();
  if (!folder) return;
  const nodeRequire = Module.createRequire(`${chunkFolder}/`);
  const paths = nodeRequire.resolve.paths("package") ?? [];
  const loaded: Loaded[] = [];
  const compile = Reflect.get(Module.prototype, "_compile");

  /** A run loads fifty chunks, and Node's search for each would take as long as reading its cache. */
  const require = Object.assign((id: string): unknown => {
    if (Module.isBuiltin(id)) return withUsualFlags(() => nodeRequire(id));
    if (!id.startsWith("./") || !CHUNK.test(id.slice(1))) return nodeRequire(id);
    const file = chunkFolder + id.slice(1);
    if (nodeRequire.cache[file]) return nodeRequire.cache[file].exports;
    const source = attempt(() => readFileSync(file));
    // Node says what is wrong with it.
    if (source === undefined) return nodeRequire(id);
    const chunk = Object.assign(new Module(""), { id: file, path: chunkFolder, filename: file, paths });
    nodeRequire.cache[file] = chunk;
    try {
      compileCached.call(chunk, source, file);
    } catch (error) {
      delete nodeRequire.cache[file];
      throw error;
    }
    return Object.assign(chunk, { loaded: true }).exports;
  }, nodeRequire);

  function compileCached(this: Module, source: string | Buffer, file: string, ...rest: unknown[]): unknown {
    const name = file.slice(chunkFolder.length);
    const isChunk = file.startsWith(chunkFolder) && CHUNK.test(name);
    const path = `${folder}/${command}-${name.slice(1)}.bin`;
    const cachedData = isChunk ? attempt(() => readFileSync(path)) : undefined;
    // A cached script cannot import an ES module.
    if (!cachedData && (!isChunk || /[^.\w`]import\(/.test(source.toString())))
      return compile.call(this, source.toString(), file, ...rest);
    // Joined as text, it would be in the heap twice.
    const wrapped = Buffer.concat([BEFORE, typeof source === "string" ? Buffer.from(source) : source, AFTER]);
    const script = withUsualFlags(() => new Script(wrapped.toString(), { filename: file, cachedData }));
    loaded.push({ script, path, bytes: script.cachedDataRejected ? 0 : (cachedData?.length ?? 0) });
    return script.runInThisContext()(this.exports, require, this, file, chunkFolder);
  }

  Reflect.set(Module.prototype, "_compile", compileCached);
  process.on("exit", () => withUsualFlags(() => save(loaded)));
}

/** The cache is code, so a folder that anyone else could write to is not used. */
function cacheFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = join(process.env.TMPDIR || "/tmp", `icode-code-${user}-${process.version}`);
  return attempt(() => {
    if (user === undefined) return undefined;
    if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
    const stats = lstatSync(folder);
    return stats.isDirectory() && stats.uid === user && (stats.mode & 0o077) === 0 ? folder : undefined;
  });
}

function save(loaded: Loaded[]): void {
  const due = process.uptime() > LONG_START_S ? loaded : loaded.filter(({ bytes }) => !bytes);
  if (due.length === 0 || !cacheFolder()) return;
  for (const { script, path, bytes } of due) {
    attempt(() => {
      const data = script.createCachedData();
      if (data.length < bytes * GROWTH) return;
      writeFileSync(`${path}.${process.pid}`, data);
      renameSync(`${path}.${process.pid}`, path);
    });
  }
}
