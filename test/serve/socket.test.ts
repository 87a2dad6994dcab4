import { once } from "node:events";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { limits } from "../../shared/limits.ts";
import { HEARTBEAT_MS, HELLO_PROTOCOL_PREFIX, SOCKET_PATH, SOCKET_PROTOCOL } from "../../shared/protocol.ts";
import { knock, SocketViewer } from "../support/viewer.ts";
import { rig, token } from "./rig.ts";

const server = await rig();
const owner = await server.attach();
afterAll(() => server[Symbol.asyncDispose]());

// Whatever a test did, the owner is still attached, and nobody else's keys reached the program.
afterEach(async () => {
  if (vi.isFakeTimers()) vi.runOnlyPendingTimers();
  vi.useRealTimers();
  owner.type("still here");
  expect(await server.puppet.typed("still here")).toBe("still here");
  server.puppet.input = "";
});

async function openSilently(link = server.link) {
  const viewer = new SocketViewer(link);
  await once(viewer.socket, "open");
  return viewer;
}

test.each(["", "wrong", token.slice(0, -1), token.toUpperCase()])("the token %j gets only a refusal", async (wrong) => {
  const stranger = await knock(server.link, { token: wrong });
  stranger.send({ type: "hello", version: 1, token });
  stranger.type("intruding");
  expect(await stranger.closed).toBe(1008);
  expect(stranger.messages).toMatchObject([{ type: "refused", reason: "bad_token", retry: false }]);
  expect(stranger.receivedBytes).toBe(0);
});

test.each([
  [{ type: "input", data: "intruding" }, "bad_token"],
  [{ type: "hello", version: 2, token }, "bad_version"],
  [{ type: "hello", version: 1, token: [token] }, "bad_message"],
])("%j as the first message is refused", async (first, reason) => {
  const stranger = await openSilently();
  stranger.send(first as never);
  await stranger.closed;
  expect(stranger.messages).toMatchObject([{ type: "refused", reason }]);
});

test.each(["", "{", "null", "[]", '{"type":"dance"}', '{"type":"input","data":7}', Buffer.from([0, 255])])(
  "junk (%j) ends only the socket that sent it",
  async (junk) => {
    const viewer = await server.attach();
    viewer.socket.send(junk);
    expect(await viewer.next("refused")).toMatchObject({ reason: "bad_message", retry: false });
    await viewer.closed;
  },
);

test("compressed messages arrive whole and in order, whatever their size and framing", async () => {
  const viewer = await server.attach({ perMessageDeflate: { threshold: 0 } });
  const input = (data: string) => JSON.stringify({ type: "input", data });
  const texts = ["a", "b".repeat(3000), "字", "c".repeat(900), "in two frames", "z"];
  for (const text of texts.slice(0, 4)) viewer.type(text);
  viewer.socket.send(input("in two frames").slice(0, 9), { fin: false });
  viewer.socket.send(input("in two frames").slice(9));
  viewer.type("z");
  expect(await server.puppet.typed("z")).toBe(texts.join(""));
  server.puppet.input = "";
  await viewer.close();
});

test.each([true, false])("a message over the limit is refused (compressed: %s)", async (perMessageDeflate) => {
  const viewer = await server.attach({ perMessageDeflate });
  viewer.send({ type: "input", data: "x".repeat(limits.socketMessageBytes) });
  expect(await viewer.closed).toBe(1009);
});

test("a socket that says nothing is closed after five seconds", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  const [silent, slow] = [await openSilently(), await openSilently()];
  vi.advanceTimersByTime(limits.authenticateMs - 1);
  slow.send({ type: "hello", version: 1, token });
  await once(slow.socket, "message");
  vi.advanceTimersByTime(1);
  await silent.closed;
  expect(silent.messages).toMatchObject([{ type: "refused", reason: "timeout", retry: true }]);
  expect(slow.all("refused")).toEqual([]);
  await slow.close();
});

test("silent sockets never keep the owner out", async () => {
  const strangers = await Promise.all(Array.from({ length: 210 }, () => openSilently()));
  await Promise.race(strangers.map(({ closed }) => closed));
  const viewer = await server.attach();
  expect(viewer.all("screen")).toHaveLength(1);
  await Promise.all([viewer, ...strangers].map((each) => each.close()));
});

test("hello may ride on the upgrade, whose answer does not repeat it", async () => {
  const offer = (hello: object) => HELLO_PROTOCOL_PREFIX + Buffer.from(JSON.stringify(hello)).toString("base64url");
  const first = async (hello: object) => {
    const socket = new WebSocket(new URL(SOCKET_PATH, server.link), [offer(hello), SOCKET_PROTOCOL]);
    const [data] = await once(socket, "message");
    socket.terminate();
    return { protocol: socket.protocol, ...JSON.parse(data) };
  };
  const hello = { type: "hello", version: 1, token, name: "Zoë" };
  expect(await first(hello)).toMatchObject({ protocol: "icode", type: "welcome", you: { name: "Zoë" } });
  expect(await first({ ...hello, token: "wrong" })).toMatchObject({ reason: "bad_token" });
  expect(await first([])).toMatchObject({ reason: "bad_message" });
});

test("the heartbeat keeps a quiet viewer and drops a dead one, and no timer is left when all have gone", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const [quiet, dead] = [await server.attach(), await server.attach({ autoPong: false })];
  for (let beat = 0; beat < 3; beat++) {
    vi.advanceTimersByTime(HEARTBEAT_MS);
    await quiet.next("heartbeat");
    // Its pong was sent first, so the server has read that by the time it answers this.
    quiet.socket.ping();
    await once(quiet.socket, "pong");
  }
  await dead.closed;
  expect(quiet.socket.readyState).toBe(quiet.socket.OPEN);
  await owner.sync();
  await quiet.close();
  await owner.next("presence", ({ people }) => people.length === 1);
  expect(vi.getTimerCount()).toBe(0);
});
