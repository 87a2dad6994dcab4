import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { limits, MiB } from "../../shared/limits.ts";
import { rig, token } from "./rig.ts";

const desktop = { cols: 120, rows: 40 };
const phone = { cols: 44, rows: 20 };

test("the program goes on without viewers, and the next one finds its screen and modes", async () => {
  await using server = await rig();
  const first = await server.attach();
  server.puppet.do({ print: "\x1b[?1049h\x1b[?1003h\x1b[?1006h\x1b[?2004h\x1b[?25lbefore " });
  await first.screen.waitFor("before");
  await first.close();
  server.puppet.do({ print: "after ✅!\x1b[6n" });
  // The cursor's column shows that the server, too, takes the emoji for two cells.
  expect(await server.puppet.typed("R")).toBe("\x1b[1;17R");

  const second = await server.attach();
  expect(second.screen.lines()[0]).toBe("before after ✅!");
  expect(second.screen.xterm.buffer.active.type).toBe("alternate");
  second.screen.write("\x1b[?1003$p\x1b[?1006$p\x1b[?2004$p\x1b[?25$p");
  expect(await server.puppet.typed("25;2$y")).toBe("\x1b[1;17R\x1b[?1003;1$y\x1b[?1006;1$y\x1b[?2004;1$y\x1b[?25;2$y");
  expect(server.puppet.runs).toHaveLength(1);
});

test("viewers that attach during a stream miss no line and see none twice", async () => {
  await using server = await rig();
  const arrivals = [];
  for (let line = 0; line < 300; line++) {
    server.puppet.do({ print: `line ${line}\r\n` });
    if (line % 60 === 0) await arrivals.at(-1);
    if (line % 30 === 0) arrivals.push(server.attach());
  }
  for (const { screen } of await Promise.all(arrivals)) {
    await screen.waitFor("line 299");
    const lines = Array.from({ length: 300 }, (_, y) => screen.xterm.buffer.active.getLine(y)?.translateToString(true));
    expect(lines).toEqual(lines.map((_, y) => `line ${y}`));
  }
});

test("only the server answers queries, with the colours that the program reported", async () => {
  await using server = await rig();
  const viewers = [await server.attach(), await server.attach()];
  server.puppet.do({ print: "\x1b]11;?\x07\x1b[c" });
  expect(await server.puppet.typed("c")).toBe("\x1b]11;rgb:1212/1616/1c1c\x07\x1b[?1;2c");

  server.puppet.input = "";
  const light = { type: "theme", dark: false, background: "#fbfaf7", foreground: "#252b33" } as const;
  server.puppet.do({ up: light });
  expect(await viewers[0]?.next("theme")).toEqual(light);
  server.puppet.do({ print: "\x1b]10;?\x1b\\\x1b[6ndone" });
  for (const viewer of viewers) {
    await viewer.screen.waitFor("done");
    await viewer.sync();
  }
  viewers[0]?.type("!");
  expect(await server.puppet.typed("!")).toBe("\x1b]10;rgb:2525/2b2b/3333\x1b\\\x1b[1;1R!");
  expect((await server.attach()).all("theme")).toEqual([light]);
});

test("the first viewer sets the size, then whoever typed last, then whoever is left", async () => {
  await using server = await rig();
  const first = await server.attach({ size: desktop });
  await server.puppet.sized(desktop);
  const second = await server.attach({ size: { cols: 50, rows: 20 } });
  second.send({ type: "resize", size: phone });
  second.type("\x1b[<35;3;4M");
  second.type("\x1b[I");
  await second.sync();
  expect(second.all("screen").map(({ size }) => size)).toEqual([desktop]);
  const [firstId, secondId] = [first.you.id, second.you.id];
  expect(second.all("presence")[0]).toMatchObject({ holder: firstId, people: [{ id: firstId }, { id: secondId }] });

  second.type("x");
  await server.puppet.sized(phone);
  expect(await server.puppet.typed("x")).toBe("\x1b[Ix");
  expect((await first.next("screen")).size).toEqual(phone);
  await first.next("presence", ({ holder }) => holder === secondId);

  await second.close();
  await server.puppet.sized(desktop);
  await first.next("presence", ({ holder, people }) => holder === firstId && people.length === 1);
});

test("an empty size is ignored, and any other is kept within the limits", async () => {
  await using server = await rig();
  const viewer = await server.attach({ size: desktop });
  for (const cols of [0, Number.NaN, -3, Number.POSITIVE_INFINITY])
    viewer.send({ type: "resize", size: { cols, rows: 9 } });
  await viewer.sync();
  expect(viewer.all("screen")).toHaveLength(1);
  viewer.send({ type: "resize", size: { cols: 1, rows: 1.5 } });
  await server.puppet.sized({ cols: 20, rows: 5 });
  viewer.send({ type: "resize", size: { cols: 1e9, rows: 1e9 } });
  await server.puppet.sized({ cols: 1000, rows: 500 });
});

test("a frozen viewer stalls nobody, is sent a bounded amount, and wakes to the present screen", async () => {
  await using server = await rig();
  const [frozen, awake] = [await server.attach({ size: desktop }), await server.attach({ size: phone })];
  frozen.freeze();
  server.puppet.do({ print: `\x1b[H${"flood ".repeat(500)}`, times: 1000 });
  server.puppet.do({ print: "\x1b[2J\x1b[Hcalm" });
  await awake.screen.waitFor("calm");
  awake.type("x");
  await awake.next("screen", ({ size }) => size.cols === phone.cols);
  await frozen.sync();
  expect(frozen.receivedBytes).toBeLessThan(0.7 * MiB);

  frozen.thaw();
  expect((await frozen.next("screen")).size).toEqual(phone);
  await frozen.sync();
  await awake.sync();
  expect(frozen.screen.text()).toBe(awake.screen.text());
});

test("a snapshot larger than a message arrives in parts", async () => {
  await using server = await rig();
  await (await server.attach({ size: { cols: 500, rows: 200 } })).close();
  const pair = "\x1b[38;2;100;100;100ma\x1b[38;2;200;200;200mb";
  server.puppet.do({ print: pair.repeat(250), times: 120 });
  server.puppet.do({ print: "the end\x1b[5n" });
  await server.puppet.typed("n");
  const late = await server.attach({ maxPayload: limits.socketMessageBytes });
  expect(late.all("screen")[0]?.bytes).toBeGreaterThan(limits.socketMessageBytes);
  await late.screen.waitFor("the end");
});

test("output is compressed on the wire, except for the echo of a key", async () => {
  await using server = await rig();
  const viewer = await server.attach();
  const wire = Reflect.get(viewer.socket, "_socket");
  const costOf = async (marker: string) => {
    const before = wire.bytesRead;
    server.puppet.do({ print: `${"a".repeat(500)}\r\n${marker}` });
    await viewer.screen.waitFor(marker);
    return wire.bytesRead - before;
  };
  // The news of this viewer's own arrival comes at any moment, and spoils the count that it falls into.
  let count = 0;
  await expect.poll(() => costOf(`count ${count++}.`)).toBeLessThan(100);
  viewer.type("k");
  await server.puppet.typed("k");
  expect(await costOf("echo")).toBeGreaterThan(500);
});

test("a paste arrives whole or not at all, and one over the limit is refused by name", async () => {
  await using server = await rig();
  const [viewer, dropped] = [await server.attach(), await server.attach()];
  dropped.send({ type: "input", data: "\x1b[200~half a paste", more: true });
  await dropped.sync();
  await dropped.close();
  viewer.type(`\x1b[200~${"x".repeat(limits.promptBytes + 1)}\x1b[201~`);
  expect((await viewer.next("notice")).message).toContain("8 MiB");

  const paste = `\x1b[200~a${"😀".repeat(limits.promptBytes / 4 - 1)}bcd\x1b[201~`;
  viewer.type(paste);
  await server.puppet.until(({ input }) => input.length >= paste.length);
  expect(server.puppet.input === paste).toBe(true);
  expect(viewer.all("notice")).toHaveLength(1);
});

test("copied text goes only to the viewer who copied, and to nobody once they have left", async () => {
  await using server = await rig();
  const [other, copier] = [await server.attach(), await server.attach({ maxPayload: limits.socketMessageBytes })];
  copier.type("\x1b[<0;9;1m");
  await copier.sync();
  other.type("\x1b[O");
  await server.puppet.typed("O");
  const text = "\t\x01".repeat(MiB / 4);
  server.puppet.do({ up: { type: "copy", text } });
  await copier.next("copy", ({ more }) => !more);
  expect(copier.all("copy").reduce((all, part) => all + part.text, "") === text).toBe(true);

  await copier.close();
  await other.next("presence", ({ people }) => people.length === 1);
  server.puppet.do({ up: { type: "copy", text: "late" } });
  server.puppet.status();
  await other.next("status");
  expect(other.all("copy")).toEqual([]);
});

test("the status reaches present and later viewers as one line of text, without the session's id", async () => {
  await using server = await rig();
  const viewer = await server.attach();
  server.puppet.status({ state: "asleep" as never });
  server.puppet.status({ title: "a\n\x1b[2Jb", state: "working" });
  const expected = { type: "status", title: "a \ufffd[2Jb", cwd: "/project", state: "working" };
  expect(await viewer.next("status")).toEqual(expected);
  expect((await server.attach()).all("status")).toEqual([expected]);
});

test("after an exit the last screen stays, and Start again starts one fresh program", async () => {
  await using server = await rig();
  const viewer = await server.attach({ size: desktop });
  server.puppet.status();
  await viewer.next("status");
  server.puppet.do({ print: "\x1b[?1003h\x1b[?2026hlast words\x1b[", exit: 0 });
  const exited = { type: "exited", code: 0, signal: null, resumes: false };
  expect(await viewer.next("exited")).toEqual(exited);
  viewer.send({ type: "resize", size: phone });
  viewer.type("to nobody");

  const late = await server.attach();
  expect(late.all("exited")).toEqual([exited]);
  expect(late.screen.text()).toContain("last words");
  expect(late.screen.xterm.modes.mouseTrackingMode).toBe("none");

  for (const each of [viewer, viewer, late]) each.send({ type: "start" });
  await late.next("started");
  await server.puppet.sized(phone);
  await server.puppet.until(({ runs }) => runs.length === 2);
  await late.sync();
  expect(late.all("started")).toHaveLength(1);
  expect(late.screen.text().trim()).toBe("");
});

test("the program gets a terminal of its own, the secrets to mask, and a channel that nobody else can join", async () => {
  await using server = await rig({ TMUX: "outer", TERM_PROGRAM: "outer", TERM: "dumb", EDITOR: "vi" });
  const { env = {}, greeting } = server.puppet.runs[0] ?? {};
  expect(env).toMatchObject({ TERM: "xterm-256color", COLORTERM: "truecolor", EDITOR: "vi" });
  expect(Object.values(env)).not.toContain("outer");
  expect(JSON.stringify(env)).not.toContain(token);
  expect(greeting).toMatchObject({ secrets: [token] });
  const share = server.share("view");
  await server.puppet.until((puppet) => puppet.all("mask")[0]?.values[0] === share.token);
  expect(env.ICODE_CHANNEL).toMatch(/channel$/);
  expect(existsSync(dirname(String(env.ICODE_CHANNEL)))).toBe(false);
});

test("stopping ends even a program that ignores the request", async () => {
  await using server = await rig();
  const viewer = await server.attach();
  server.puppet.do({ stubborn: true, print: "no" });
  await viewer.screen.waitFor("no");
  await server.terminals.stop();
  expect(await viewer.next("exited")).toMatchObject({ signal: "SIGKILL" });
});
