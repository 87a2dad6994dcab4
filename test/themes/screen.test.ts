import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { builtIn } from "../../server/tui/themes/built-in.ts";
import { says } from "../model/index.ts";
import { type App, keys } from "../support/terminal.ts";
import { click, ready } from "../tui/helpers.ts";

const F9 = "\x1b[20~";
const SETTINGS = "~/.icode/settings.yaml";
const wears = (app: App, background: string | undefined) =>
  app.screen.waitFor(() => app.screen.cell({ x: 0, y: 0 }).bg === background);
const painted = (hex: string) => `48;2;${[...Buffer.from(hex.slice(1), "hex")].join(";")}`;
const ground = (name: keyof typeof builtIn) => builtIn[name].colours.background;

test("/theme previews its list, goes back on Esc and saves a choice; a light terminal never flashes dark", async () => {
  await using app = await ready({ background: "#ffffff" });
  await wears(app, ground("light"));
  expect(app.output).not.toContain(painted(ground("icode")));
  app.type("/theme ");
  await app.screen.waitFor("Teal on slate");
  app.type(keys.down);
  await wears(app, ground("icode"));
  app.type(keys.escape);
  await wears(app, ground("light"));
  app.type(`${keys.ctrl("c")}/theme nope\r`);
  await app.screen.waitFor("no theme named nope");
  app.type("/theme Modern\r");
  await wears(app, ground("modern"));
  await expect.poll(() => app.readFile(SETTINGS)).toContain("theme: modern");
  app.type("/theme ansi\r");
  await wears(app, undefined);
  expect(app.screen.cell(app.screen.find("icode")).fg).toBe(6);
  app.type("/theme auto\r");
  await expect.poll(() => app.readFile(SETTINGS)).not.toContain("theme");
  app.type(keys.ctrl("q"));
  await app.exited;
  expect(app.output.match(/\x1b\]1?12/g)?.at(-1)).toBe("\x1b]112");
});

test("a user's theme is there from the first frame, colours each area, and outlives a broken file", async () => {
  const path = "~/.icode/themes/sea.yaml";
  const areas = [
    "footer-background: '#010203'",
    "markdown-block-background: '#040506'",
    "overlay-background: '#070809'",
  ];
  const sea = (background: string) => `primary: aqua\nbackground: "${background}"\nvariables: {${areas}}`;
  await using app = await ready({
    files: { [path]: sea("#002030"), "~/.icode/themes/bad.yaml": "primary: nope", [SETTINGS]: "ui: { theme: sea }" },
    model: [says("```\nplain code\n```")],
    cols: 160,
  });
  const behind = (text: string) => app.screen.cell(app.screen.find(text)).bg;
  expect(/48;2;\d+;\d+;\d+/.exec(app.output)?.[0]).toBe(painted("#002030"));
  await app.screen.waitFor("primary is not a colour");
  app.type("go\r");
  await app.screen.waitFor(/plain code.*Done/s);
  expect([behind("Ctrl+Q"), behind("plain code")]).toEqual(["#010203", "#040506"]);
  app.box.writeFiles({ [path]: sea("#003020") });
  app.type("/reload\r");
  await wears(app, "#003020");
  app.box.writeFiles({ [path]: "primary: [" });
  app.type("/reload\r");
  await app.screen.waitFor(/last\s.*good/s);
  app.type(F9);
  await app.screen.waitFor("Preview");
  expect(behind("modern")).toBe("#070809");
  app.type(keys.escape);
  await app.screen.waitForGone("Preview");
  rmSync(app.box.path(path));
  app.type("/reload\r");
  await app.screen.waitFor("no theme named sea");
  await wears(app, ground("icode"));
  expect(await app.readFile(SETTINGS)).toContain("sea");
});

test("the editor previews each change and saves a copy, by keys and by mouse, on a small screen", async () => {
  await using app = await ready({ cols: 60, rows: 20, files: { "~/.icode/themes/old.yaml": "primary: red" } });
  app.type(`${F9}${keys.down.repeat(2)}`);
  await wears(app, ground("dark"));
  app.type(`e${keys.down.repeat(6)}#20100`);
  await app.screen.waitFor("background is not a colour");
  app.type(keys.ctrl("s"));
  await app.screen.waitFor("Not saved");
  app.type("0");
  await wears(app, "#201000");
  app.type(`${keys.shiftTab}${keys.right}`);
  await wears(app, "#291400");
  const hue = app.screen.find("Hue");
  app.drag({ x: hue.x + 12, y: hue.y });
  await wears(app, "#290000");
  app.type(keys.escape);
  await app.screen.waitFor("unsaved changes");
  app.type(`\r${keys.pageUp}old${keys.ctrl("s")}`);
  await app.screen.waitFor("another theme has that name");
  app.type("er");
  await app.screen.waitFor("older");
  click(app, "Save");
  await app.screen.waitFor("Saved the theme older");
  await wears(app, "#290000");
  expect(await app.readFile("~/.icode/themes/older.yaml")).toMatch(/^version: 1\n.*background: "#290000"/s);
  expect(await app.readFile("~/.icode/themes/old.yaml")).toBe("primary: red");
  expect(await app.readFile(SETTINGS)).toContain("theme: older");

  app.type(`${F9}${keys.pageUp}`);
  await wears(app, ground("icode"));
  click(app, "light");
  await wears(app, ground("light"));
  app.type(keys.escape);
  await wears(app, "#290000");
});
