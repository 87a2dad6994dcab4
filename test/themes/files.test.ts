import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import type { Design, Role } from "../../server/tui/theme.ts";
import { builtIn } from "../../server/tui/themes/built-in.ts";
import { contrast } from "../../server/tui/themes/colour.ts";
import { derive } from "../../server/tui/themes/derive.ts";
import { readThemes, writeTheme } from "../../server/tui/themes/files.ts";
import { createTheme, paletteOf } from "../../server/tui/themes.ts";
import { repository } from "../support/sandbox.ts";

function read(text: string, name = "mine") {
  const folder = mkdtempSync(join(tmpdir(), "icode-themes-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, `${name}.yaml`), text);
  const { own, warnings } = readThemes(folder, []);
  return { folder, theme: own[0], palette: own[0] && paletteOf(own[0]), warnings };
}

function expectContrast(design: Design, inks: Role[], papers: Role[], least: number) {
  const palette = paletteOf(design);
  for (const ink of inks) {
    for (const paper of papers) {
      expect(contrast(palette[ink], palette[paper]), `${ink} on ${paper}`).toBeGreaterThanOrEqual(least);
    }
  }
}

const inks: Role[] = ["foreground", "muted", "faint", "primary", "secondary", "accent", "success", "warning", "error"];
const highlights: Role[] = ["userMessage", "selection", "addedLine", "removedLine", "addedWord", "removedWord"];

test.each(Object.values(builtIn))("$name can be read, and its highlights show with any number of colours", (design) => {
  expectContrast(design, inks, ["background", "surface"], 4.5);
  expectContrast(design, ["foreground"], highlights, 4.5);
  expectContrast(design, inks, ["userMessage", "addedLine", "removedLine"], 4);
  for (const colours of ["true", "256", "none"] as const) {
    const { bg } = createTheme(design, colours);
    expect(bg.selection("x")).not.toBe(bg.background("x"));
    expect(bg.addedWord("x")).not.toBe(bg.addedLine("x"));
    expect(bg.removedWord("x")).not.toBe(bg.removedLine("x"));
    if (colours === "none" || design.name === "ansi") continue;
    expect(bg.userMessage("x")).not.toBe(bg.surface("x"));
    expect(bg.addedLine("x")).not.toBe(bg.removedLine("x"));
  }
});

test("any primary alone makes a theme that can be read", () => {
  const hex = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, "0")}`);
  const holds = fc.property(hex, fc.boolean(), (primary, dark) => {
    const design = derive("mine", { dark, colours: { primary } });
    expectContrast(design, inks, ["background"], 3);
    expectContrast(design, ["foreground", "muted", "faint"], ["background", "surface"], 4.5);
    expectContrast(design, ["foreground"], highlights, 4.5);
    expect(new Set(highlights.map((role) => paletteOf(design)[role])).size).toBe(highlights.length);
  });
  fc.assert(holds, { seed: 1, numRuns: 100 });
});

test("fields that are left out follow the others", () => {
  expect(read("primary: coral\nsecondary: rgb(0, 200, 255)").palette).toMatchObject({
    ...{ accent: "#ff7f50", warning: "#ff7f50", error: "#00c8ff", success: "#00c8ff" },
    ...{ background: "#121212", surface: "#1e1e1e", foreground: "#ededed", userMessage: "#352823" },
  });
  const light = { background: "#efefef", surface: "#f5f5f5", foreground: "#101010" };
  expect(read("primary: navy\ndark: false").palette).toMatchObject({ ...light, primary: "#000080" });
  expect(read("primary: navy\nbackground: white").theme?.dark).toBe(false);
  expect(read("primary: ansi_red\nansi: true").palette).toMatchObject({ background: "ansi_default" });
});

test("a file reads the same however it was typed, and opacity is laid over the background", () => {
  const { palette, warnings } = read(
    "\ufeffPrimary: #FF0000  # mine\r\n\r\nbackground: Black \r\nvariables:\r\n  Border_Color: $primary 40%\r\n  scrollbar: rgba(0,0,255,0.2)\r\n  footer-background: #fff 20%\r\n  other: bold\r\n",
  );
  expect(palette).toMatchObject({ primary: "#ff0000", border: "#660000", scrollbar: "#000033", footer: "#333333" });
  expect(warnings).toEqual([expect.stringContaining("ignored: other")]);
});

test.each([
  ["primary: [", "not valid YAML"],
  ["", "key: value"],
  ["secondary: red", "primary is missing"],
  ["primary: red\ncolour: blue", "line 2: colour is not a field"],
  ["primary: red\nerror: redd", "line 2: error is not a colour"],
  ["primary: constructor", "primary is not a colour"],
  ["primary: red\ndark: perhaps", "true or false"],
  ["primary: ansi_red", "needs ansi: true"],
  ["primary: red\nvariables:\n  scrollbar: red 120%", "line 3: scrollbar has an opacity"],
  ["primary: red\nvariables: red", "indented"],
  ["version: 2\nprimary: red", "Upgrade icode"],
  ["primary: red", "built-in", "Light"],
  ["primary: red", "starts with a letter", "_x"],
])("%j is skipped: %s", (text, why, name?: string) => {
  const { theme, warnings } = read(text, name);
  expect([theme, warnings]).toEqual([undefined, [expect.stringContaining(why)]]);
});

test("saving keeps comments, and never writes over a change from elsewhere", () => {
  const { theme } = read("# Sunset\nprimary: #ff7f50 # warm\nerror: red\n");
  if (!theme) throw new Error("The theme did not load.");
  const save = () => writeTheme(theme.path, { colours: { primary: "#ff7f50", scrollbar: "#102030" } }, theme);
  save();
  expect(readFileSync(theme.path, "utf8")).toBe(
    '# Sunset\nprimary: "#ff7f50" # warm\nvariables:\n  scrollbar: "#102030"\n',
  );
  expect(save).toThrow("has changed since it was read");
});

test("the manual's example loads", () => {
  const page = readFileSync(join(repository, "docs/themes.md"), "utf8");
  expect(read(/```yaml\n(.*?)```/s.exec(page)?.[1] ?? "").warnings).toEqual([]);
});
