import fc from "fast-check";
import { expect, test } from "vitest";
import { Screen } from "./screen.ts";
import { launch } from "./terminal.ts";

const node = (source: string) => [process.execPath, "-e", source] as const;

test("the screen shows whole frames only, however the output is cut up", async () => {
  const output = ["a", "b", "c"].map((letter) => `\x1b[?2026h\x1b[H${letter.repeat(9)}\x1b[?2026l`).join("");
  const property = fc.asyncProperty(fc.array(fc.nat(output.length), { maxLength: 12 }), async (cuts) => {
    const screen = new Screen({ cols: 20, rows: 1 });
    const seen = new Set<string>();
    screen.changes.on("change", () => seen.add(screen.text()));
    const edges = [0, ...cuts.sort((a, b) => a - b), output.length];
    for (let i = 1; i < edges.length; i++) screen.write(output.slice(edges[i - 1], edges[i]));
    await screen.flush();
    expect([...seen]).toEqual(["aaaaaaaaa", "bbbbbbbbb", "ccccccccc"]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("cells are found and measured by grapheme", async () => {
  const screen = new Screen();
  screen.write("👩‍💻中\x1b[1;38;2;1;2;3mx");
  await screen.flush();
  expect(screen.find("x")).toEqual({ x: 4, y: 0 });
  expect(screen.cell({ x: 4, y: 0 })).toMatchObject({ text: "x", fg: "#010203", bg: undefined, bold: true });
});

test("a program is told the chosen background", async () => {
  const ask = `process.stdin.setRawMode(true).on("data", (d) => console.log(JSON.stringify(String(d))));
    process.stdout.write("\\x1b]11;?\\x07")`;
  await using app = await launch({ command: node(ask), background: "#fafbfc" });
  expect(await app.screen.waitFor("rgb:")).toContain("]11;rgb:fafa/fbfb/fcfc");
});

test("a wait fails as soon as the program exits, and shows the screen", async () => {
  await using app = await launch({ command: node("console.log('last words'); process.exit(3)") });
  await expect(app.screen.waitFor("never")).rejects.toThrow(/exited while waiting for never\n│last words/);
  expect(await app.exited).toEqual({ code: 3, signal: 0 });
});
