import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { cleanName, guestName } from "../../server/serve/terminals/names.ts";
import { KiB, limits, MiB } from "../../shared/limits.ts";
import type { ViewerMessage } from "../../shared/protocol.ts";
import { attach, knock } from "../support/viewer.ts";
import { rig } from "./rig.ts";

const approval = { id: "a1", question: "Run this command?", subject: "rm -r build" };
const phone = { cols: 44, rows: 20 };

afterEach(() => vi.restoreAllMocks());

/** Gives a way to move the server's clock on. */
function clock() {
  const now = performance.now.bind(performance);
  let aheadMs = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now() + aheadMs);
  return (ms: number) => {
    aheadMs += ms;
  };
}

test("a viewer or suggester can do nothing that types, and is told nothing that is the owner's", async () => {
  await using server = await rig();
  const { puppet } = server;
  puppet.show("s1", "shared");
  const guests = [await server.guest("view", { size: phone }), await server.guest("suggest", { size: phone })];
  const owner = await server.attach();
  puppet.do({ up: { type: "approval", approval } });
  puppet.status({ state: "needs_you" });
  await owner.next("alert");
  const tries: ViewerMessage[] = [
    { type: "input", data: "y" },
    { type: "input", data: "\x1b[I" },
    { type: "hold" },
    { type: "resize", size: phone },
    { type: "answer", approvalId: "a1", approved: true },
  ];
  for (const guest of guests) {
    for (const message of tries) guest.send(message);
    expect(await guest.upload("a.txt", "a")).toContain("Your link lets you watch");
    expect(guest.all("notice")).toHaveLength(3);
  }
  expect(await guests[0]?.compose("do this")).toContain("Your link lets you watch.");
  owner.type("!");
  expect(await puppet.typed("!")).toBe("!");
  expect(puppet.size).toEqual({ cols: 100, rows: 30 });
  expect(puppet.down.filter(({ type }) => type !== "presence" && type !== "mask")).toEqual([]);
  expect(existsSync(join(server.state, "terminals", server.id, "uploads"))).toBe(false);

  puppet.do({ up: { type: "copy", text: "the owner's" } });
  await owner.next("copy");
  puppet.do({ exit: 0 });
  await owner.next("exited");
  for (const guest of guests) {
    guest.send({ type: "start" });
    await guest.sync();
    expect(guest.all("notice")).toHaveLength(4);
    expect(guest.messages.filter(({ type }) => ["terminals", "alert", "approval", "copy"].includes(type))).toEqual([]);
  }
  expect(server.terminals.list()).toMatchObject([{ running: false }]);
});

test("a link opens one terminal, and its sockets are cut when it is revoked, expires or is rotated away", async () => {
  await using server = await rig();
  const other = await server.terminals.open({ kind: "agent" });
  const [revoked, kept] = [server.share("drive"), server.share("view", { terminal: other.id })];
  for (const terminal of [other.id, "missing"]) {
    expect(await (await knock(revoked.link, { terminal })).next("refused")).toMatchObject({ reason: "forbidden" });
  }
  const bystander = await server.attach({ token: kept.token });
  expect(bystander.all("welcome")).toMatchObject([{ terminal: other.id, expiresMs: kept.expiresMs }]);

  const [owner, driver] = [await server.attach(), await attach(revoked.link, { name: "Dee" })];
  server.revoke(revoked.id);
  driver.type("too late");
  await driver.closed;
  expect(driver.messages.at(-1)).toMatchObject({ reason: "revoked", retry: false });
  expect(driver.all("terminals")).toEqual([]);
  owner.type("!");
  expect(await server.puppet.typed("!")).toBe("!");
  const dee = { who: "Dee", role: "drive", share: revoked.id, terminal: server.id, address: "127.0.0.1" };
  expect(server.audited().filter(({ who }) => who === "Dee")).toMatchObject([
    { event: "joined", ...dee },
    { event: "left", ...dee },
  ]);

  const brief = await knock(server.share("view", { seconds: 0.3 }).link);
  expect(await brief.next("refused")).toMatchObject({ reason: "expired" });
  server.gate.replaceToken("another-token-0123456789abcdefghij");
  expect(await owner.next("refused")).toMatchObject({ reason: "revoked" });
  await bystander.sync();
});

test("two drivers never interleave keys, and the owner can always take the keyboard", async () => {
  await using server = await rig();
  const { puppet } = server;
  const pass = clock();
  const [ann, bob] = [await server.guest("drive", { name: "Ann" }), await server.guest("drive", { size: phone })];
  const owner = await server.attach();
  const type = async (who: typeof ann, keys: string) => {
    for (const key of keys) who.type(key);
    await who.sync();
  };
  await type(ann, "aa");
  await type(bob, "bbb");
  expect(bob.all("notice")).toMatchObject([{ message: expect.stringContaining("Ann is typing") }]);
  await owner.next("presence", ({ holder, typing }) => holder === ann.you.id && typing.join() === ann.you.id);
  // Ann's turn runs out while Bob types on. The rest of his sentence must not arrive without its start.
  for (let key = 0; key < 12; key++) {
    pass(200);
    await type(bob, "b");
  }
  expect(puppet.size).not.toEqual(phone);
  pass(1000);
  await type(bob, "B");
  await puppet.sized(phone);

  await type(owner, "o");
  bob.send({ type: "hold" });
  await type(bob, "b");
  await type(owner, "!");
  expect(await puppet.typed("!")).toBe("aaBo!");
  const typists = () => [...new Set(puppet.all("presence").flatMap(({ typist }) => typist?.id ?? []))];
  await puppet.until(() => typists().length === 3);
  expect(typists()).toEqual([ann.you.id, bob.you.id, owner.you.id]);

  // An answer counts a moment after its key, and must not become the owner's because the driver has left by then.
  pass(3000);
  await type(ann, "y");
  await ann.close();
  await puppet.until(() => puppet.all("presence").at(-1)?.people.length === 2);
  expect(puppet.all("presence").at(-1)).toMatchObject({ holder: owner.you.id, typist: ann.you });
  puppet.do({ up: { type: "answered", approval, approved: true, by: ann.you } });
  await expect.poll(() => server.audited().at(-1)).toMatchObject({ approved: true, share: expect.any(String) });
});

test("names are one short line of text, and a guest's cannot pass for the owner's", async () => {
  expect(cleanName(" A\u202e\x1b[2J\n\u200bb ")).toBe("A\ufffd\ufffd[2J b");
  expect(cleanName("x".repeat(MiB))).toHaveLength(40);
  expect(cleanName("\u3164\u2800")).toBe("");
  for (const name of ["owner", "0WNER", "Оwnеr", "ｏｗｎｅｒ", "Bob (owner)", "M a y a", "Mауа"]) {
    expect(guestName(name, ["Maya"])).toBe(`Guest “${name}”`);
  }
  for (const name of ["Alice", "Downer", "Mayanka"]) expect(guestName(name, ["Maya", "Al"])).toBe(name);

  await using server = await rig();
  const [guest, nameless] = [await server.guest("suggest", { name: "Maya" }), await server.guest("view")];
  const owner = await server.attach();
  owner.send({ type: "name", name: "Maya" });
  guest.send({ type: "typing" });
  const { people } = await nameless.next("presence", (now) => now.people[2]?.name === "Maya" && now.typing.length > 0);
  expect(people.map(({ name, role }) => `${name}: ${role}`)).toEqual([
    "Guest “Maya”: suggest",
    "Guest 1: view",
    "Maya: owner",
  ]);
});

test("messages, suggestions and answers reach the TUI with their author, and its word comes back", async () => {
  await using server = await rig();
  const { puppet } = server;
  puppet.show("s1", "shared");
  const offer = server.share("suggest");
  const [owner, sam] = [await server.attach(), await attach(offer.link, { name: "Sam" })];
  const dee = await server.guest("drive", { name: "Dee" });
  await sam.screen.waitFor("shared");
  const long = "😀".repeat(200_001);
  expect(await dee.compose(long)).toBeUndefined();
  expect(await owner.compose("x".repeat(limits.promptBytes + 1))).toContain("8 MiB");
  expect(await owner.compose(" \n")).toContain("empty");
  expect(await sam.compose("x".repeat(16 * KiB + 1))).toContain("16 KiB");
  for (let id = 0; id < 10; id++) expect(await sam.compose(`idea ${id}`, id)).toBeUndefined();
  expect(await (await attach(offer.link)).compose("from a new socket")).toContain("10 suggestions");
  await puppet.until(() => puppet.all("suggest").length === 10);
  expect(puppet.all("compose").map(({ text, from }) => [text === long, from])).toEqual([[true, dee.you]]);

  for (const [index, outcome] of (["dismissed", "edited"] as const).entries()) {
    const { id = "", from = dee.you } = puppet.all("suggest")[index] ?? {};
    puppet.do({ up: { type: "suggestion", id, outcome, from, by: owner.you } });
    expect(await sam.next("suggestion")).toMatchObject({ id: index, outcome });
  }
  expect(await sam.compose("room again")).toBeUndefined();
  expect((await attach(offer.link)).all("suggestion")).toMatchObject([{ id: 0 }, { id: 1, outcome: "edited" }]);
  expect((await server.guest("suggest")).all("suggestion")).toEqual([]);

  puppet.status({ title: "a private workflow", ofOtherWork: true });
  await dee.next("status", ({ title }) => title.includes("workflow"));
  await sam.sync();
  expect(String(Buffer.concat(sam.frames))).not.toContain("workflow");

  puppet.do({ up: { type: "approval", approval } });
  expect(await dee.next("approval")).toMatchObject({ approval });
  expect((await server.attach()).all("approval")).toMatchObject([{ approval }]);
  dee.send({ type: "answer", approvalId: "an earlier one", approved: true });
  dee.send({ type: "answer", approvalId: "a1", approved: false });
  await puppet.until(() => puppet.all("answer").length > 0);
  expect(puppet.all("answer")).toEqual([{ type: "answer", approvalId: "a1", approved: false, from: dee.you }]);
  for (const { you } of [dee, owner]) puppet.do({ up: { type: "answered", approval, approved: false, by: you } });
  puppet.status();
  await dee.next("status");
  expect(server.audited().filter(({ event }) => /^(suggestion|approval)/.test(event))).toMatchObject([
    { event: "suggestion_accepted", edited: true, from: "Sam", fromShare: offer.id, who: "Owner" },
    { event: "approval_answered", approved: false, subject: "rm -r build", who: "Dee", share: expect.any(String) },
  ]);

  puppet.do({ deaf: true });
  puppet.status();
  await dee.next("status");
  const lost = dee.compose("never taken");
  await puppet.until(() => puppet.all("compose").length === 2);
  puppet.do({ exit: 0 });
  expect(await lost).toContain("stopped");
  expect(await sam.next("suggestion")).toMatchObject({ id: 2, outcome: "dismissed" });
  await dee.sync();
  expect(dee.all("approval").at(-1)).toEqual({ type: "approval" });
  expect(await dee.compose("to nobody")).toContain("not running");
});

test("a hundred guests all get every frame, hear of each other seldom, and cannot keep the owner out", async () => {
  await using server = await rig();
  server.puppet.show("s1", "shared");
  const { link } = server.share("view");
  const crowd = await Promise.all(Array.from({ length: limits.viewersPerTerminal }, () => knock(link)));
  await Promise.all(crowd.map((guest) => guest.next("presence")));
  const refusal = await (await knock(link)).next("refused");
  expect(refusal).toMatchObject({ reason: "full", retry: true, message: expect.stringContaining("100 viewers") });

  const owner = await server.attach();
  const [first, second] = crowd;
  const [heard, startedMs] = [Number(first?.all("presence").length), Date.now()];
  for (let count = 0; count < 50; count++) {
    second?.send({ type: "name", name: `Name ${count}` });
    owner.type("k");
    server.puppet.frame(`${count} `);
    await owner.screen.waitFor(` ${count}`.trim());
  }
  for (const guest of crowd) expect(await guest.screen.waitFor("48 49")).toBe(owner.screen.text());
  await first?.next("presence", ({ people }) => people.some(({ name }) => name === "Name 49"));
  expect(Number(first?.all("presence").length) - heard).toBeLessThan(4 + (Date.now() - startedMs) / 1000);
});
