import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { allEnded } from "./processes.ts";
import { rig, token } from "./rig.ts";

const configure = (home: string, notifications: object) =>
  writeFileSync(join(home, ".icode/settings.yaml"), stringify({ notifications }));
const read = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "");

test("the owner is alerted, on any terminal, only while nobody who could act is looking", async () => {
  await using server = await rig();
  const { puppet } = server;
  const { id } = await server.terminals.open({ kind: "shell" });
  const [here, elsewhere, guest] = [
    await server.attach(),
    await server.attach({ terminal: id }),
    await server.guest("view"),
  ];
  const go = async (state: "idle" | "working" | "needs_you" | "failed", last?: "done" | "interrupted") => {
    puppet.status({ state, last, title: "Fix the bill" });
    await here.next("status", (status) => status.state === state);
  };
  for (const viewer of [here, elsewhere, guest]) viewer.send({ type: "attention", looking: true });
  await Promise.all([here.sync(), guest.sync()]);
  await go("working");
  await go("idle", "done");
  await go("needs_you");
  here.send({ type: "attention", looking: false });
  expect(await elsewhere.next("alert")).toEqual({
    type: "alert",
    terminal: server.id,
    title: "Fix the bill",
    cause: "needs_you",
  });
  for (const looking of [true, false]) here.send({ type: "attention", looking });
  await here.sync();
  await go("idle", "interrupted");
  await go("working");
  await go("idle", "done");
  await elsewhere.next("alert");
  await go("working");
  await go("failed");
  await elsewhere.next("alert", ({ cause }) => cause === "failed");
  expect(elsewhere.all("alert").map(({ cause }) => cause)).toEqual(["needs_you", "done", "failed"]);
});

test("the user's notifier gets the facts in its environment, for the events that are switched on", async () => {
  await using server = await rig();
  const { puppet, folder } = server;
  configure(folder, { command: "env >> told; echo oops; exit 3", events: { turn_complete: false } });
  const title = `"; touch pwned; $(touch pwned) ${token}`;
  for (const state of ["working", "idle", "needs_you"] as const) puppet.status({ state, title, last: "done" });
  await expect
    .poll(() => server.warnings)
    .toMatchObject([{ message: expect.stringContaining("status 3"), detail: "oops" }]);
  const told = read(join(folder, "told"));
  expect(told.match(/^ICODE_.*/gm)?.sort()).toEqual([
    "ICODE_CWD=/project",
    "ICODE_EVENT=approval_required",
    'ICODE_MESSAGE=icode needs you: "; touch pwned; $(touch pwned) [secret]',
    `ICODE_TERMINAL=${server.id}`,
    'ICODE_TITLE="; touch pwned; $(touch pwned) [secret]',
    `ICODE_URL=http://127.0.0.1:${server.port}/?t=${server.id}`,
  ]);
  expect([told.includes(token), existsSync(join(folder, "pwned"))]).toEqual([false, false]);
});

test("a notifier that hangs is ended, with its children", async () => {
  await using server = await rig();
  configure(server.folder, { command: "sleep 600 & echo $$ $! > pids; wait" });
  const timers = vi.spyOn(globalThis, "setTimeout");
  server.puppet.status({ state: "needs_you" });
  await expect.poll(() => read(join(server.folder, "pids"))).toMatch(/\n/);
  timers.mock.calls.find(([, ms]) => ms === 10_000)?.[0]();
  timers.mockRestore();
  await allEnded(read(join(server.folder, "pids")).split(" ").map(Number));
  await expect.poll(() => server.warnings[0]?.message).toContain("after 10 seconds");
});

test("a question is not an approval, and an alert says which ways of telling are off", async () => {
  await using server = await rig();
  const viewer = await server.attach();
  configure(server.folder, { events: { approval_required: false }, delivery: { sound: false } });
  server.puppet.status({ state: "needs_you", asking: "approval", title: "First" });
  server.puppet.status({ state: "needs_you", asking: "question", title: "Second" });
  const alert = await viewer.next("alert");
  expect([alert.title, alert.desktop, alert.sound]).toEqual(["Second", undefined, false]);
});
