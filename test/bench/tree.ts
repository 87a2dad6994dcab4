import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FILES_PER_FOLDER = 20;
const FOLDERS_PER_PACKAGE = 50;
const EXTENSIONS = ["ts", "ts", "js", "json", "md"];

/** In one file of each ten thousand, the first included. */
export const NEEDLE = "needleInTheTree";

/** A source tree of about 1 kB a file, the same each time. It is not a git repository. */
export function makeTree(folder: string, files = 100_000): void {
  let path = folder;
  for (let index = 0; index < files; index++) {
    if (index % FILES_PER_FOLDER === 0) {
      const number = index / FILES_PER_FOLDER;
      path = join(folder, `package${Math.floor(number / FOLDERS_PER_PACKAGE)}`, "src", `module${number}`);
      mkdirSync(path, { recursive: true });
    }
    const lines = Array.from(
      { length: 20 },
      (_, line) => `export const value${index}_${line} = compute(${line}, "x");`,
    );
    if (index % 10_000 === 0) lines.push(`export const ${NEEDLE} = ${index};`);
    writeFileSync(join(path, `file${index}.${EXTENSIONS[index % EXTENSIONS.length]}`), `${lines.join("\n")}\n`);
  }
}
