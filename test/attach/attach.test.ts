import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { expect, test } from "vitest";
import { type WebSocket, WebSocketServer } from "ws";
import { parseLink } from "../../server/attach/target.ts";
import type { ServerMessage, ViewerMessage } from "../../shared/protocol.ts";
import { says } from "../model/index.ts";
import { icode } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { type App, keys, launch } from "../support/terminal.ts";

const DETACH = keys.ctrl("]");

function expectRestored({ screen: { xterm }, output }: App) {
  expect(xterm.buffer.active.type).toBe("normal");
  expect(xterm.modes).toMatchObject({
    mouseTrackingMode: "none",
    bracketedPasteMode: false,
    sendFocusMode: false,
    applicationCursorKeysMode: false,
    wraparoundMode: true,
  });
  expect(output.lastIndexOf("\x1b[?25h")).toBeGreaterThan(output.lastIndexOf("\x1b[?25l"));
  expect(output.split("\x1b[>1u").length).toBe(output.split("\x1b[<u").length);
}

/** `icode attach` on a stand-in server, which says whatever the test tells it to. */
async function staged(role: "drive" | "suggest" | "view") {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const heard: ViewerMessage[] = [];
  let socket: WebSocket;
  const tell = (message: ServerMessage) => socket.send(JSON.stringify(message));
  const show = (cols: number, rows: number, output: string) => {
    tell({ type: "screen", size: { cols, rows }, bytes: output.length });
    socket.send(Buffer.from(output));
  };
  server.on("connection", (each) => {
    socket = each.on("message", (data) => heard.push(JSON.parse(String(data))));
    tell({ type: "welcome", terminal: "t", kind: "agent", you: { id: "1", name: "me", role } });
  });
  const link = `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=abc`;
  const app = await launch({ args: ["attach", link], cols: 70, rows: 10 });
  app.box.defer(() => server.close());
  const all = (type: string) => heard.filter((message) => message.type === type);
  const typed = () => expect.poll(() => heard.map((each) => (each.type === "input" ? each.data : "")).join(""));
  return { app, tell, show, all, typed, drop: () => socket.terminate() };
}

test("the owner joins the local server, types, comes back after a kill and detaches; guests join by link", async () => {
  await using server = await startServer({ model: [says("Hello from afar, 世界.")] });
  const { box } = server;
  const owner = await launch({ box, args: ["attach", "--name", "Ada"], cols: 90, rows: 25 });
  await owner.screen.waitFor((text) => /\S/.test(text.split("Attached")[0] ?? "") && text.includes("Ctrl+] detaches"));
  owner.type("hi\r");
  await owner.screen.waitFor("Hello from afar, 世界.");
  owner.resize(80, 21);
  const witness = await server.attach();
  const same = () => owner.screen.lines().slice(0, -1).join("\n") === witness.screen.lines().join("\n");
  await expect.poll(() => witness.screen.xterm.rows === 20 && same()).toBe(true);
  const at = owner.screen.find("Hello from afar");
  expect(owner.screen.cell(at)).toEqual(witness.screen.cell(at));

  const suggester = await server.share("suggest");
  box.writeFiles({ link: `\ufeff\r\n ${suggester.link} \r\n` });
  const guest = await launch({ box, command: ["/bin/sh", "-c", 'exec "$0" "$1" attach - < link', ...icode] });
  await guest.screen.waitFor(/Hello from afar.*Suggesting · with Ada/s);
  guest.type("add a test\r");
  await guest.screen.waitFor(/Sent\..*Type a suggestion/s);
  await server.api(`DELETE api/shares/${suggester.id}`);
  expect(await guest.exited).toMatchObject({ code: 1 });
  expect(guest.screen.text()).toMatch(/^error: .*revoked/);
  expectRestored(guest);

  await server.stop("SIGKILL");
  await owner.screen.waitFor("Offline");
  await server.start();
  await owner.screen.waitFor(/Hello from afar.*Attached/s);
  // As a terminal that speaks kitty's protocol sends it.
  owner.type("\x1b[93;5u");
  expect(await owner.exited).toMatchObject({ code: 0 });
  expect(owner.screen.text()).toContain("Detached");
  expectRestored(owner);
});

test("only characters and colours reach the terminal, and the clipboard only after a key", async () => {
  const { app, tell, show, typed } = await staged("drive");
  await using _ = app;
  const unwanted = [
    "\x1b]52;c;bm8=\x07",
    "\x1b[6n",
    "\x1b]2;theirs\x07",
    "\x1b[?1003h",
    "\x1bP$qm\x1b\\",
    "\x1b]8;;file:///x\x07",
  ];
  tell({ type: "copy", text: "unasked" });
  tell({ type: "status", title: "a\x07\x1b[6n", cwd: "", state: "idle" });
  tell({ type: "notice", message: "b\x1b[6n" });
  show(70, 9, `${unwanted.join("")}\x1b[?1006h\x1b[?2004h\x1b[2000000000S\x1b[31mred`);
  await app.screen.waitFor(/red.*b\ufffd\[6n/s);
  expect(app.screen.cell({ x: 0, y: 0 }).fg).toBe(1);
  for (const sequence of [...unwanted, "\x1b]52"]) expect(app.output).not.toContain(sequence);

  app.paste(`a${DETACH}😀`);
  app.drag({ x: 1, y: 2 });
  await typed().toBe(`\x1b[200~a${DETACH}😀\x1b[201~\x1b[<0;2;3M\x1b[<0;2;3m`);
  tell({ type: "copy", text: "as", more: true });
  tell({ type: "copy", text: "ked" });
  await app.screen.waitFor("Copied: asked");
  expect(app.output).toContain(`\x1b]52;c;${btoa("asked")}\x07`);

  tell({ type: "screen" } as never);
  expect(await app.exited).toMatchObject({ code: 1 });
  expect(app.screen.text()).toContain("could not understand");
  expectRestored(app);
});

test("a larger grid is panned, the placeholder hides it, and a suggestion is kept until it is taken", async () => {
  const { app, tell, show, all, drop } = await staged("suggest");
  await using _ = app;
  const lines = Array.from({ length: 20 }, (_, y) => `row${y}.${"界".repeat(33)}end`);
  show(100, 20, `\x1b[?1049h${lines.join("\r\n")}`);
  await app.screen.waitFor(/^row12\..*row19\..*100x20: arrows pan/s);
  app.type(keys.pageUp.repeat(3));
  await app.screen.waitFor(/^row0\./);
  app.type(keys.right);
  await app.screen.waitFor(/^ 界+end/);
  tell({ type: "hidden" });
  expect(await app.screen.waitFor("does not cover")).not.toContain("界");

  app.type(`try 👍🏽${keys.backspace}this\r`);
  await expect.poll(() => all("compose")).toEqual([{ type: "compose", id: expect.any(Number), text: "try this" }]);
  drop();
  await expect.poll(() => all("hello")).toMatchObject([{}, { terminal: "t" }]);
  await app.screen.waitFor(/Suggesting.*❯ try this/s);
  app.type("\r");
  await expect.poll(() => all("compose")).toHaveLength(2);
  const { id } = all("compose")[1];
  tell({ type: "receipt", id });
  tell({ type: "suggestion", id, outcome: "accepted" });
  // Someone else's, on the same link.
  tell({ type: "suggestion", id: 1, outcome: "dismissed" });
  await app.screen.waitFor(/was accepted.*Type a suggestion/s);
  expect(all("input")).toEqual([]);

  app.type(DETACH);
  await app.exited;
  expectRestored(app);
});

test("a viewer scrolls back with the wheel and types nothing, and a signal restores the terminal", async () => {
  const { app, show, all } = await staged("view");
  await using _ = app;
  show(40, 5, Array.from({ length: 30 }, (_, y) => `line${y}.`).join("\r\n"));
  await app.screen.waitFor(/^line25\./);
  app.wheel("up", { x: 1, y: 1 }, 2);
  app.type("x");
  await app.screen.waitFor(/^line19\..*for watching only/s);
  expect(all("input")).toEqual([]);
  app.kill("SIGTERM");
  await app.exited;
  expectRestored(app);
});

test("links are read as they are pasted, and a bad one is not repeated", () => {
  const { url, ...rest } = parseLink(" <https://box.test/x?t=ab&link=cd#token=s-e_c> ");
  expect([url.href, rest]).toEqual(["https://box.test/x/api/socket", { terminal: "ab", token: "s-e_c" }]);
  expect(() => parseLink("https://box.test/?t=ab")).toThrow("in quotes");
  expect(() => parseLink("box.test/#token=secret")).toThrow(/^That is not a link(?!.*secret)/);
});
