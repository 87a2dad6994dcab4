import { createRequire } from "node:module";
import { build } from "vite";
import { expect, test } from "vitest";
import { plainExports } from "../../server/build/plain-exports.ts";
import { sandbox } from "../support/sandbox.ts";

test("chunks share a constant as a plain value, and still see each change of a variable", async () => {
  const names = "fixed, set, counted, unpacked, looped";
  const user = `import { change, ${names} } from "./shared.js"; export const read = () => [change(), ${names}];`;
  const shared = `export const fixed = []; export let set = 0, counted = 0, unpacked = 0, looped = 0;
    export function change() { set = 1; counted++; ({ a: [unpacked] } = { a: [1] }); for (looped of [1]) fixed[0] = 1; }`;
  await using box = await sandbox({ files: { "a.js": user, "b.js": user, "shared.js": shared } });
  const output = { format: "cjs", entryFileNames: "[name].cjs", chunkFileNames: "shared.cjs" };
  const rolldownOptions = { input: ["a.js", "b.js"].map((name) => box.path(name)), plugins: [plainExports], output };
  await build({ root: box.project, configFile: false, logLevel: "silent", build: { ssr: true, rolldownOptions } });

  const require = createRequire(box.path("dist/a.cjs"));
  expect(require("./a.cjs").read()).toEqual([undefined, [1], 1, 1, 1, 1]);
  const descriptors = Object.values(Object.getOwnPropertyDescriptors(require("./shared.cjs")));
  expect([descriptors.length, descriptors.filter(({ get }) => get).length]).toEqual([6, 4]);
});
