import { chmodSync, existsSync, readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FileIndex } from "../../server/tui/input/file-index.ts";
import { says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { click, holds, prompts, ready, typed, waitForInput } from "./helpers.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

test("the index finds exactly the paths that hold the letters in order, a whole name first", () => {
  const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(..."aB./[\\^$(-文😀"), maxLength });
  const holdsLetters = (path: string, query: string) => {
    const rest = [...path.toLowerCase()][Symbol.iterator]();
    return [...query.toLowerCase()].every((letter) => {
      for (let next = rest.next(); !next.done; next = rest.next()) if (next.value === letter) return true;
      return false;
    });
  };
  fc.assert(
    fc.property(
      fc.uniqueArray(
        text(6).map((path) => `${path}x`),
        { maxLength: 30 },
      ),
      text(3),
      (paths, query) => {
        const found = new FileIndex(paths).find(query, true).paths;
        expect(found.sort()).toEqual(paths.filter((path) => holdsLetters(path, query)).sort());
      },
    ),
    { seed: 6, numRuns: 300 },
  );
  const many = [...Array.from({ length: 5000 }, (_, n) => `a/happy${n}.ts`), "a/b/approval.ts", "a/b/App.ts"];
  expect(new FileIndex(many).find("app", true).paths.slice(0, 3)).toEqual(["a/b/App.ts", "a/b/approval.ts", many[0]]);
});

test("@ suggests files, Ctrl+R earlier prompts, Ctrl+O gives the whole screen, and Ctrl+V an image", async () => {
  await using box = await sandbox({
    model: says("Noted."),
    profile: { vision: true },
    files: {
      ".gitignore": "built/\r\n",
      "built/parser.js": "",
      "src/parser.ts": "",
      "src/my notes.md": "",
      "~/bin/xclip": `#!/bin/sh\ncat "$HOME/copied"\n`,
      "~/copied": "only text",
      "~/tmp/.keep": "",
    },
  });
  chmodSync(box.path("~/bin/xclip"), 0o755);
  const env = { DISPLAY: "none", PATH: `${box.path("~/bin")}:${box.env.PATH}`, TMPDIR: box.path("~/tmp") };
  await using app = await ready({ box, env });
  expect(await typed(app, "see @PARS", /› parser\.ts +src\//)).not.toContain("parser.js");
  await typed(app, "\rand @sr", "› src/");
  await typed(app, keys.tab, /my notes\.md[\s\S]*and @src\/ /);
  click(app, "my notes.md");
  await waitForInput(app, 'see @src/parser.ts and @"src/my notes.md"');
  box.writeFiles({ "fresh.txt": "" });
  await typed(app, "@fre", "› fresh.txt");
  await typed(app, `${keys.ctrl("w")}me@src\r`, "✓ Done");
  expect(await prompts(app, 1)).toEqual(['see @src/parser.ts and @"src/my notes.md" me@src']);

  app.type("second prompt\r");
  await app.screen.waitFor(/second prompt[\s\S]*Done in/);
  await typed(app, `mine${keys.ctrl("r")}`, /Earlier prompts[\s\S]*› second prompt[\s\S]*see @src/);
  await typed(app, "zzz", "No prompt matches.");
  await typed(app, `${keys.ctrl("u")}NOTES see\r`, /❯ see @src.* Send/);
  app.type(keys.ctrl("z").repeat(2));
  await waitForInput(app, "mine");

  app.paste(` ${"a pasted line\n".repeat(12)}`);
  app.paste(apiKey);
  const whole = await typed(app, keys.ctrl("o"), /Message[\s\S]*(a pasted line[\s\S]*){12}\[Pasted 28 characters\]/);
  expect(whole).not.toContain("Noted.");
  await typed(app, `${keys.backspace}one\rtwo`, "Row 14 of 14");
  app.type(keys.ctrl("s"));
  expect((await prompts(app, 3)).at(-1)).toBe(`mine ${"a pasted line\n".repeat(12)}one\ntwo`);

  await app.screen.waitFor(/14 lines in all[\s\S]*Done in/);
  await typed(app, keys.ctrl("v"), "There is no image on the clipboard");
  box.writeFiles({ "~/copied": Buffer.from(PNG, "base64") });
  await typed(app, keys.ctrl("v"), "[Image #1]");
  app.type("look\r");
  expect(JSON.stringify((await app.model.waitForRequest(4)).body)).toContain("data:image/png;base64,");
  app.type(keys.ctrl("q"));
  await app.exited;
  expect(readdirSync(box.path("~/tmp")).filter((name) => name.includes("clipboard"))).toEqual([]);
});

test("!command runs unasked, live, masked and interruptible, and the agent reads it, also after a resume", async () => {
  const working = holds("Busy.");
  await using box = await sandbox({ model: [working.step, says("Seen.")], files: { "key.txt": apiKey } });
  await using app = await ready({ box });
  await typed(app, "!", "Runs unasked");
  await typed(app, "\r", "Type a command after the !");
  await typed(app, "touch made; cat key.txt; echo; echo early$?; sleep 600\r", /You ran touch made[\s\S]*│ early0/);
  expect(existsSync(box.path("made"))).toBe(true);
  await typed(app, keys.escape, /■ You ran.*interrupted/);
  await typed(app, "!echo late$?; exit 3\r", /✗ You ran.*exit 3[\s\S]*│ late0/);
  expect(app.output).not.toContain(apiKey);
  expect(app.model.requests).toEqual([]);

  // Its writer never saw the first character of a folded paste.
  app.paste(`!touch unseen\n${"more\n".repeat(12)}`);
  await typed(app, "\r", "Busy.");
  await typed(app, "!touch never\r", "then run your command");
  await waitForInput(app, "!touch never");
  working.release();
  await app.screen.waitFor("✓ Done");
  app.type(keys.ctrl("q"));
  await app.exited;
  expect(readdirSync(box.project).sort()).toEqual(["key.txt", "made"]);

  await using resumed = await ready({ box, args: ["-c"], rows: 60 });
  await typed(resumed, "and?\r", /You ran echo late[\s\S]*Seen\./);
  const told = JSON.stringify((await resumed.model.waitForRequest(2)).body);
  expect(told).toMatch(/cat key\.txt.*early0.*Interrupted.*late0.*exit_code: 3.*and\?/);
  expect(told).not.toContain(apiKey);
});
