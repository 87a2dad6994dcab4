import fc from "fast-check";
import { expect, test } from "vitest";
import { Screen } from "../../server/serve/screen/screen.ts";
import { linkId } from "../../server/serve/screen/style.ts";
import { type Cell, loadXterm, type Style, type Xterm } from "../../server/serve/screen/xterm.ts";

const createXterm = await loadXterm();
const size = { cols: 20, rows: 5 };
const colours = { dark: true, background: "#102030", foreground: "#d0e0f0" };
const runs = { seed: 20_270_101, numRuns: Number(process.env.ICODE_TEST_RUNS ?? 400) };

/** A server's screen, and viewers that are fed as real ones are. */
function stage() {
  const server = createXterm(size);
  const viewers: Xterm[] = [];
  const seen = { forwarded: "", answers: [] as string[], viewerAnswers: [] as string[], copies: [] as unknown[] };
  const draw = (viewer: Xterm, text: string) => viewer._core._inputHandler.parse(text);
  const screen = new Screen(server, {
    forward(text) {
      seen.forwarded += text;
      for (const viewer of viewers) draw(viewer, text);
    },
    answer: (text) => seen.answers.push(text),
    colours: () => colours,
    scope() {},
    copy: (text) => seen.copies.push(text),
  });
  const attach = () => {
    const viewer = createXterm(screen.size);
    viewer.onData((answer) => seen.viewerAnswers.push(answer));
    draw(viewer, screen.snapshot());
    viewers.push(viewer);
    return viewer;
  };
  return { server, screen, viewers, seen, attach };
}

/** The colours, and the bits for bold, underline and the rest. */
function describeStyle(style: Style) {
  const hasExtendedAttributes = 0x10;
  return [style.getFgColor(), style.getBgColor(), style.fg >>> 24, (style.bg >>> 24) & ~hasExtendedAttributes].join();
}

/** Every cell of both buffers, the cursor, the pen and the modes. A space and a cell never written look alike. */
function state(xterm: Xterm) {
  const lines = [xterm.buffer.normal, xterm.buffer.alternate].flatMap((buffer) =>
    Array.from({ length: buffer.length }, (_, y) => {
      const line = buffer.getLine(y);
      const cells = Array.from({ length: xterm.cols }, (_, x) => {
        if (line?.getCell(x - 1)?.getWidth() === 2 && line.getCell(x - 1)?.getChars()) return "";
        const cell = line?.getCell(x) as Cell;
        return `${cell.getChars() || " "}${describeStyle(cell).replace(/^-1,-1,0,0$/, "")}`;
      });
      return `${line?.isWrapped ? "↪" : ""}${cells.join("|")}`;
    }),
  );
  const { coreService, coreMouseService, _inputHandler } = xterm._core;
  return {
    lines,
    cursor: [xterm.buffer.active.type, xterm.buffer.active.cursorX, xterm.buffer.active.cursorY],
    pen: describeStyle(_inputHandler._curAttrData),
    modes: { ...xterm.modes, ...coreService.decPrivateModes },
    hidden: coreService.isCursorHidden,
    encoding: coreMouseService.activeEncoding,
  };
}

const csi = (body: fc.Arbitrary<string>) => body.map((text) => `\x1b[${text}`);
const oneOf = (words: string) => fc.constantFrom(...words.split(" "));
const joined = (...parts: fc.Arbitrary<unknown>[]) => fc.tuple(...parts).map((values) => values.join(""));
const upTo = (max: number) => fc.integer({ min: 0, max });

const text = fc.oneof(
  fc.string({ maxLength: 30 }),
  fc.array(oneOf("a é e\u0301 \u0301 漢 字 ✅ ❤️ 👩‍💻 🇳 🇿 ─"), { maxLength: 12 }).map((parts) => parts.join("")),
);
const queries = fc.constantFrom(
  "\x1b[6n",
  "\x1b[c",
  "\x1b[>c",
  "\x1b[?25$p",
  "\x1b]11;?\x07",
  "\x1bP$qr\x1b\\",
  "\x1b[18t",
);
const output = fc.oneof(
  { weight: 5, arbitrary: text },
  fc.constantFrom("\r\n", "\n", "\r", "\b", "\t", "\r\n\r\n\r\n", "\x1bM", "\x1bD", "\x1b7", "\x1b8", "\x1bH"),
  csi(joined(upTo(6), fc.constant(";"), upTo(22), oneOf("H H r"))),
  csi(joined(upTo(4), oneOf("A B C D G K L M P S T X @ b g"))),
  csi(oneOf("J 2J 4h 4l")),
  csi(oneOf("0m 1m 2m 22;1m 3m 4m 4:3m 7m 9m 53m 31m 94m 38;5;3m 38;2;1;2;3m 41m 102m 48;5;200m 48;2;9;8;7m 39;49m")),
  csi(joined(fc.constant("?"), oneOf("1 25 47 66 1049 1049 1000 1002 1003 1004 1006 2004 2026 2026"), oneOf("h l"))),
  fc.constantFrom("\x1b]8;;https://a.test/\x07", "\x1b]8;id=1;https://b.test/\x1b\\", "\x1b]8;;\x07", "\x1b[5 q"),
  fc.constantFrom("\x1b", "\x1b[1;", "\x1b]0;title", "\x1b]52;c;aGk=\x07", "\x1b_note\x1b\\", "\x9b", "\x7f", "\x18"),
  queries,
);

test("for any output, however it is split and whenever a viewer attaches, its screen equals the server's", () => {
  const cuts = fc.array(fc.record({ length: fc.integer({ min: 1, max: 40 }), attach: fc.boolean() }), {
    size: "medium",
  });
  const property = fc.property(fc.array(output, { maxLength: 60, size: "max" }), cuts, (parts, chunks) => {
    const { server, screen, viewers, seen, attach } = stage();
    const characters = [...parts.join("")];
    for (const chunk of chunks) {
      if (characters.length === 0) break;
      if (chunk.attach && viewers.length < 6) attach();
      screen.write(characters.splice(0, chunk.length).join(""));
    }
    screen.write(`${characters.join("")}\x18\x1b[?2026l`);
    attach();
    const truth = state(server);
    for (const viewer of viewers) expect(state(viewer)).toEqual(truth);
    expect(seen.viewerAnswers).toEqual([]);
  });
  fc.assert(property, runs);
});

test("what is forwarded and answered does not depend on how the output was split", () => {
  const property = fc.property(fc.array(output, { maxLength: 30 }), (parts) => {
    const [whole, split] = [stage(), stage()];
    whole.screen.write(parts.join(""));
    for (const character of parts.join("")) split.screen.write(character);
    expect(split.seen).toEqual(whole.seen);
  });
  fc.assert(property, { ...runs, numRuns: runs.numRuns / 4 });
});

test.each([
  ["line drawing", "\x1b(0lq", "qk\x1b(Bq"],
  ["a shifted character set", "\x1b)0\x0elq", "qk\x0fq"],
  ["origin mode", "\x1b[2;4r\x1b[?6h\x1b[2;3H", "a\x1b[Hb"],
  // Not in the property: where wide text overflows with wrapping off, xterm's own result depends on the split.
  ["wrapping turned off", "\x1b[?7l", "more text than fits on the line"],
  ["new-line mode", "\x1b[20ha", "\nb"],
  ["an underline's colour", "\x1b[4:3;58;5;9ma", "b"],
])("a snapshot carries %s", (_, before, after) => {
  const { server, screen, attach } = stage();
  screen.write(`${before}\0`);
  const viewer = attach();
  screen.write(`${after}\0`);
  expect(state(viewer)).toEqual(state(server));
  const underline = (xterm: Xterm) => (xterm.buffer.active.getLine(0)?.getCell(0) as Cell | undefined)?.extended.ext;
  expect(underline(viewer)).toBe(underline(server));
});

test("a snapshot carries links, including one that is still open", () => {
  const { screen, attach } = stage();
  screen.write("\x1b]8;;https://a.test/\x07a\x1b]8;;\x07b\x1b]8;id=1;https://c.test/\x07");
  const viewer = attach();
  screen.write("c");
  const ids = [0, 1, 2].map((x) => linkId(viewer.buffer.active.getLine(0)?.getCell(x) as Cell));
  const links = ids.map((id) => viewer._core._oscLinkService.getLinkData(id));
  expect(links).toEqual([{ uri: "https://a.test/" }, undefined, { id: "1", uri: "https://c.test/" }]);
});

test("a snapshot taken inside a frame is the last whole frame, and then the start of this one", () => {
  const { server, screen } = stage();
  screen.write("\x1b[?2026hold\x1b[?2026l\x1b[?2026h\x1b[2J\x1b[Hne");
  expect(server.buffer.active.getLine(0)?.translateToString(true)).toBe("old");
  expect(screen.snapshot()).toMatch(/old.*\x1b\[\?2026l.*\x1b\[\?2026h\x1b\[2J\x1b\[Hne$/s);
});

test("the clipboard, the title and the palette are out of the output's reach", () => {
  const { screen, seen } = stage();
  screen.write("a\x1b]52;c;aGk=\x07b\x1b]0;title\x1b\\c\x1b]11;#ff0000\x07d\x9b2J");
  expect(seen.forwarded).toBe("abcd2J");
});

test("an endless sequence or frame is not held for ever", () => {
  const { screen, seen } = stage();
  screen.write("\x1b]8;;");
  for (let count = 0; count < 20; count++) screen.write("x".repeat(60_000));
  screen.write("\x07after");
  expect(seen.forwarded).toBe("after");
  screen.write("\x1b[?2026h");
  for (let count = 0; count < 20; count++) screen.write("\x1b[Hx".repeat(15_000));
  expect(screen.snapshot().length).toBeLessThan(300_000);
});

test("a request to copy is passed on whole up to its limit, and a request to read the clipboard is not", () => {
  const { screen, seen } = stage();
  const copy = (text: string) => `\x1b]52;c;${Buffer.from(text).toString("base64")}\x1b\\`;
  const long = "é".repeat(300_000);
  const output = `${copy(long)}\x1b]52;c;?\x07${copy(long + long)}after`;
  for (let start = 0; start < output.length; start += 100) screen.write(output.slice(start, start + 100));
  expect([seen.copies.length, seen.copies[0] === long, seen.copies[1]]).toEqual([2, true, undefined]);
  expect([seen.forwarded, seen.answers]).toEqual(["after", []]);
});

test("a sequence that would make xterm throw or spin does not stop the screen", () => {
  const { screen } = stage();
  screen.write("\x1b[5;20H\x1b[1J");
  for (const final of "bILMSTZ") screen.write(`x\x1b[2000000000${final}`);
  screen.write("\x1b[Hstill here\r\n");
  expect(screen.snapshot()).toContain("still here");
});
