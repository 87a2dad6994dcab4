// Suggesting files for `@` in a very large tree.
import { once } from "node:events";
import { sandbox } from "../../support/sandbox.ts";
import { keys, launch } from "../../support/terminal.ts";
import { makeTree } from "../tree.ts";
import type { Measure } from "./index.ts";

// A name, a path, scattered letters, and letters that match nothing, which is the most work.
const QUERIES = ["file1999", "package1/src/module7", "p1m99f9md", "filezzz"];

export const measure: Measure = async ({ tiny }) => {
  const files = tiny ? 2000 : 100_000;
  await using box = await sandbox();
  makeTree(box.project, files);
  await using app = await launch({ box, cols: 120, rows: 40 });
  await app.screen.waitFor("Scripted");
  const startedAt = performance.now();
  app.type("@");
  await app.screen.waitFor("› package0/");
  const listing = performance.now() - startedAt;

  const delays: number[] = [];
  for (const query of QUERIES) {
    for (let length = 1; length <= query.length; length++) {
      const sentAt = performance.now();
      app.type(query.charAt(length - 1));
      let drawnAt: number;
      do [drawnAt] = await once(app.screen.changes, "change");
      while (!app.screen.text().includes(`❯ @${query.slice(0, length)} `));
      delays.push(drawnAt - sentAt);
    }
    app.type(keys.backspace.repeat(query.length));
    await app.screen.waitFor("❯ @ ");
  }
  delays.sort((a, b) => a - b);
  const among = `${files.toLocaleString("en")} files, ms`;
  return [
    { measure: `First suggestions for @ among ${among}`, value: listing },
    { measure: `Key to screen after @, median, ${among}`, value: delays[delays.length >> 1] ?? Number.NaN },
    { measure: `Key to screen after @, slowest, ${among}`, value: delays.at(-1) ?? Number.NaN, atMost: 16.7 },
  ];
};
