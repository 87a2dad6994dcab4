import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

// V8 takes compiled code back only under the flags that it was made with, so they are part of each file's name.
let flags = "";
let unsaved: { script: Script; path: string }[] = [];

/**
 * Keeps the bytecode of icode's own chunks from one start to the next, which Node 20 cannot do itself. It is saved
 * late, so that it includes the functions that this `command` came to use.
 */
export function useCodeCache(chunkFolder: string, command: string): void {
  const folder = cacheFolder();
  if (!folder) return;
  const compile = Reflect.get(Module.prototype, "_compile");
  Reflect.set(
    Module.prototype,
    "_compile",
    function (this: Module, source: string, file: string, ...rest: unknown[]): unknown {
      const path = join(folder, `${command}${flags}-${basename(file)}.bin`);
      // A chunk is named for its content, so its cache is never stale.
      const isChunk = dirname(file) === chunkFolder && /-[\w-]{8}\.cjs$/.test(file);
      const cachedData = isChunk ? quietly(() => readFileSync(path)) : undefined;
      // A cached script cannot import an ES module.
      if (!cachedData && (!isChunk || /[^.\w`]import\(/.test(source))) return compile.call(this, source, file, ...rest);
      const script = new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, {
        filename: file,
        cachedData,
      });
      if (script.cachedDataRejected !== false) unsaved.push({ script, path });
      return script.runInThisContext()(this.exports, Module.createRequire(file), this, file, chunkFolder);
    },
  );
  process.on("exit", save);
}

export function setV8Flag(flag: string): void {
  if (flags.includes(flag)) return;
  save();
  process.getBuiltinModule("node:v8").setFlagsFromString(flag);
  flags += flag;
}

/** The cache is code, so a folder that anyone else could write to is not used. */
function cacheFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = join(process.env.TMPDIR || "/tmp", `icode-code-${user}-${process.version}`);
  return quietly(() => {
    if (user === undefined) return undefined;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    return stats.isDirectory() && stats.uid === user && (stats.mode & 0o077) === 0 ? folder : undefined;
  });
}

function save(): void {
  const folder = unsaved.length > 0 && cacheFolder();
  for (const { script, path } of folder ? unsaved : []) {
    quietly(() => {
      writeFileSync(`${path}.${process.pid}`, script.createCachedData());
      renameSync(`${path}.${process.pid}`, path);
    });
  }
  unsaved = [];
}

/** Without its cache, icode only starts more slowly. */
function quietly<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
