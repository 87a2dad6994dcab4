import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { EMOJI_START } from "../../server/build/trims.ts";
import type { Frame, Row } from "../../server/tui/screen/frame.ts";
import { PLAIN, penOf } from "../../server/tui/screen/pen.ts";
import type { Lump } from "../../server/tui/screen/reveal.ts";
import { type Run, toRuns } from "../../server/tui/screen/runs.ts";
import { Screen } from "../../server/tui/screen/screen.ts";
import { loadWidths, widthOf } from "../../server/tui/screen/width.ts";
import { rowText, wrapRows } from "../../server/tui/screen/wrap.ts";
import { Decoder, type Input } from "../../server/tui/terminal/decoder.ts";
import { createTheme } from "../../server/tui/themes.ts";
import { Screen as Emulator } from "../support/screen.ts";

beforeAll(loadWidths);

const theme = createTheme("icode");
const ground = (text: string) => theme.bg.background(theme.fg.foreground(text));
const hex = (code: string) => `#${Buffer.from(code.split(";").slice(2).map(Number)).toString("hex")}`;
const seeded = { seed: 7, numRuns: 120 };

function terminal(cols: number, rows: number) {
  const emulator = new Emulator({ cols, rows });
  emulator.write("\x1b[?7l");
  const screen = new Screen();
  screen.setGround(ground);
  const draw = (frame: Frame, lump?: Lump) => {
    const bytes = screen.draw(frame, lump);
    emulator.write(bytes);
    return bytes;
  };
  const reveal = () => emulator.write(screen.revealMore());
  return { emulator, screen, draw, reveal };
}

const word = fc.constantFrom(
  "a",
  "word",
  "ward",
  " ",
  " ".repeat(13),
  "─",
  "漢字",
  "✅",
  "👩‍👩‍👧",
  "é",
  "e\u0301",
  "\x1b[2J",
  "\x07",
  "\t",
);
const style = fc.constantFrom((text: string) => text, theme.bold, theme.inverse, theme.fg.error, theme.bg.selection);
const text = fc.array(fc.tuple(style, word), { maxLength: 5 }).map((parts) => parts.map(([s, w]) => s(w)).join(""));
const piece = fc.record({ text, width: fc.nat(24), style: fc.constantFrom(undefined, theme.bg.surface) });

const cellsOf = ({ kind, text, width, pen }: Run) =>
  Array.from({ length: width }, (_, x) => ({
    pen,
    text: { blank: " ", narrow: text[x], wide: "", doubtful: "" }[kind] || (x ? "" : text),
  }));

test("any sequence of frames and reveals leaves the terminal equal to the last one", async () => {
  const [width, height] = [30, 6];
  const step = fc.record({
    offset: fc.nat(6),
    top: fc.nat(2),
    x: fc.nat(width - 1),
    y: fc.nat(height - 1),
    lump: fc.option(
      fc.record({ top: fc.nat(height), left: fc.nat(4), right: fc.nat(width), steps: fc.integer({ min: 2, max: 4 }) }),
      { nil: undefined },
    ),
    reveals: fc.nat(2),
  });
  const rows = fc.array(fc.array(piece, { maxLength: 3 }), { minLength: 12, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(rows, fc.array(step, { minLength: 1, maxLength: 6 }), async (document, steps) => {
      const { emulator, screen, draw, reveal } = terminal(width, height);
      const frames = steps.map(({ offset, top, x, y }) => ({
        width,
        rows: document.slice(offset, offset + height),
        caret: { x, y },
        scrolling: { top, height: 4 },
      }));
      steps.forEach(({ lump, reveals }, index) => {
        draw(frames[index] as Frame, lump);
        for (let left = reveals; left > 0; left--) reveal();
      });
      while (screen.isRevealing) reveal();
      await emulator.flush();
      const last = frames.at(-1) as Frame;
      const wanted = last.rows.map((row) =>
        toRuns(row, width, penOf(ground, PLAIN))
          .flatMap(cellsOf)
          .map(({ text, pen }) =>
            text ? [text, hex(pen.bg), text.trim() && hex(pen.fg), !!(pen.marks & 2), !!(pen.marks & 128)].join() : "",
          ),
      );
      const shown = wanted.map((cells, y) =>
        cells.map((_, x) => {
          const { text, width, fg, bg, bold, inverse } = emulator.cell({ x, y });
          return width ? [text || " ", bg, text.trim() && fg, bold, inverse].join() : "";
        }),
      );
      expect(shown).toEqual(wanted);
      expect(emulator.cursor()).toEqual(last.caret);
    }),
    { ...seeded, numRuns: 300 },
  );
});

test("no sequence but our own leaves the screen", () => {
  const hostile = fc.constantFrom(
    "\x1b",
    "[",
    "]",
    "2J",
    "52;c;",
    "8;;",
    "8m",
    "\x07",
    "\x9b",
    "\r",
    "\n",
    "\\",
    "P",
    "x",
  );
  const ours = /\x1b\[(\?2026[hl]|\?25[hl]|[\d;]*[HGXm])|\x1b\]8;;[^\x00-\x1f\x7f-\x9f]*\x1b\\/g;
  fc.assert(
    fc.property(fc.string({ unit: hostile, maxLength: 30, size: "max" }), (text) => {
      const bytes = new Screen().draw({ width: 60, rows: [[{ text, width: 60 }]], scrolling: { top: 0, height: 0 } });
      expect(bytes.replace(ours, "")).not.toMatch(/[\x00-\x1f\x7f-\x9f]/);
      expect(bytes).not.toContain("\x1b[8m");
    }),
    { ...seeded, numRuns: 1000 },
  );
});

test("an unchanged frame costs nothing, and a scroll costs one row", () => {
  const { draw } = terminal(40, 10);
  const frame = (first: number): Frame => ({
    width: 40,
    rows: Array.from({ length: 10 }, (_, y) => [{ text: `${first + y} `.repeat(12), width: 40 }]),
    scrolling: { top: 0, height: 10 },
  });
  draw(frame(10));
  expect(draw(frame(10))).toBe("");
  const scrolled = draw(frame(11));
  expect(scrolled).toContain("\x1b[1;10r\x1b[1S");
  expect(scrolled.length).toBeLessThan(100);
});

test("a lump of text is revealed in reading order, while its borders and a key are drawn at once", async () => {
  const { emulator, screen, draw, reveal } = terminal(22, 4);
  const boxed = (text: string): Row => [
    { text: "|", width: 1 },
    { text, width: 20 },
    { text: "|", width: 1 },
  ];
  const frame = (lines: string[], typed = ""): Frame => ({
    width: 22,
    rows: [...lines.map(boxed), [{ text: typed, width: 22 }]],
    scrolling: { top: 0, height: 3 },
  });
  const shown = async () => {
    await emulator.flush();
    return emulator.text().replace(/ +/g, " ").trim().split("\n");
  };
  const after = ["old words-go-on", "abcdefghijklmnopqrst", "uvwxyz"];
  draw(frame(["old", "stale", ""]));
  draw(frame(after), { top: 1, left: 1, right: 21, steps: 3 });
  expect(await shown()).toEqual(["|old words-go-on |", "|a |", "| |"]);
  draw(frame(after, "key"));
  reveal();
  expect(await shown()).toEqual(["|old words-go-on |", "|abcdefghijklmn |", "| |", "key"]);
  reveal();
  expect(await shown()).toEqual(["|old words-go-on |", "|abcdefghijklmnopqrst|", "|uvwxyz |", "key"]);
  expect(screen.isRevealing).toBe(false);
});

test("what follows any emoji or CJK character stays in its column", async () => {
  const all = Array.from({ length: 0x1fb00 - 0x2000 }, (_, index) => String.fromCodePoint(0x2000 + index));
  // A skin tone by itself is not a character: it joins whatever is before it.
  const emoji = all.filter((character) => /(?!\p{Emoji_Modifier})\p{Emoji}/u.test(character));
  const samples = [
    ...emoji.flatMap((one) => (/\p{Emoji_Presentation}/u.test(one) ? [one] : [one, `${one}\ufe0f`])),
    ...["👩‍👩‍👧‍👦", "👍🏽", "🇯🇵", "1️⃣", "🏳️‍🌈", "🧑🏿‍🚀", "한", "あ", "ｱ", "Ａ", "。", "क्षि", "𠮷"],
    ...all.filter((character, index) => index % 97 === 0 && /[\p{sc=Han}\p{sc=Hangul}]/u.test(character)),
  ];
  const { emulator, draw } = terminal(20, samples.length);
  const rows: Row[] = samples.map((sample) => [
    { text: `a${sample}b`, width: 12 },
    { text: "|", width: 1 },
  ]);
  draw({ width: 20, rows, scrolling: { top: 0, height: 0 } });
  await emulator.flush();
  const astray = samples.filter((sample, y) => {
    const at = (x: number) => emulator.cell({ x, y }).text;
    return at(0) !== "a" || at(1 + widthOf(sample)) !== "b" || at(12) !== "|";
  });
  expect(astray).toEqual([]);
  const lost = samples.filter(
    (sample, y) => !emulator.xterm.buffer.active.getLine(y)?.translateToString().includes(sample),
  );
  expect(lost).toEqual([]);
});

test("the build's short test for an emoji takes in all that Unicode lists", () => {
  const bases = Array.from({ length: 0x1fb00 }, (_, code) => String.fromCodePoint(code)).filter((one) =>
    /\p{Emoji}/u.test(one),
  );
  const all = bases.flatMap((base) =>
    ["", "\ufe0f", "\ufe0f\u20e3", "🏽", "\u200d♀\ufe0f", "\ufe0f\u200d🔥"].map((rest) => base + rest),
  );
  const listed = all.filter((each) => /^\p{RGI_Emoji}$/v.test(each));
  expect(listed.length).toBeGreaterThan(1500);
  expect(listed.filter((each) => !EMOJI_START.test(each))).toEqual([]);
  expect(bases.filter((each) => EMOJI_START.test(each) && widthOf(each) !== 2)).toEqual([]);
});

test("wrapping keeps every character and fits the width", () => {
  const source = fc.string({ unit: fc.constantFrom("a", "long", " ", "\n", "漢", "👍🏽"), maxLength: 60, size: "max" });
  fc.assert(
    fc.property(source, fc.integer({ min: 2, max: 20 }), (text, width) => {
      const rows = wrapRows(text, width);
      expect(rows.map((row, y) => (y === 0 || row.continues ? "" : "\n") + rowText(row)).join("")).toBe(text);
      expect(rows.map((row) => text.slice(row.start, row.end))).toEqual(rows.map(rowText));
      expect(Math.max(...rows.map((row) => widthOf(rowText(row))))).toBeLessThanOrEqual(width);
    }),
    seeded,
  );
});

test("input means the same wherever the reads split it", () => {
  const sequence = fc.constantFrom(
    "\x1b[<0;12;3M",
    "\x1b[<64;1;1M",
    "\x1b[200~a\tb\rc\x1b[201~",
    "\x1b[1;5F",
    "\x1b[13;2u",
    "\r",
  );
  const decode = (reads: string[]) => {
    const inputs: Input[] = [];
    const decoder = new Decoder((more) => inputs.push(...more));
    for (const read of reads.filter(Boolean)) decoder.read(read);
    decoder.close();
    return inputs;
  };
  fc.assert(
    fc.property(fc.array(sequence, { minLength: 1 }), fc.integer({ min: 1, max: 9 }), (sequences, size) => {
      const inputs = decode(sequences.join("").match(new RegExp(`[^]{1,${size}}`, "g")) ?? []);
      expect(inputs).toEqual(decode(sequences));
      expect(inputs).toHaveLength(sequences.length);
    }),
    seeded,
  );
});
