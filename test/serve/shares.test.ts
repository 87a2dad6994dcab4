import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { encode } from "uqr";
import { afterEach, expect, test, vi } from "vitest";
import { openAudit } from "../../server/serve/audit.ts";
import { Shares } from "../../server/serve/shares.ts";
import { sandbox } from "../support/sandbox.ts";
import { linkIn, startServer } from "../support/server.ts";
import { launch } from "../support/terminal.ts";
import { attach, knock } from "../support/viewer.ts";

const HOUR_MS = 3_600_000;
const ignore = () => {};
const refusalOf = async (link: string) => (await (await knock(link)).next("refused")).reason;
afterEach(() => vi.useRealTimers());

test("links are made, outlive a kill, expire, and are revoked with the server running or not", async () => {
  await using server = await startServer();
  const serve = (...args: string[]) => server.box.run(["serve", ...args]);
  const [view, drive] = [await serve("share", "--qr"), await serve("share", "--role", "drive")];
  expect(view.stdout).toMatch(/^http:\S+\/\?t=\w+&link=\w+#token=[\w-]{43}\n$/);
  expect(view.stderr).toMatch(/ends in 24h.*Only this machine.*icode serve --restart/s);
  expect(drive.stderr).toContain("has your shell");
  const [viewLink, driveLink] = [linkIn(view.stdout), linkIn(drive.stdout)];
  const drawn = view.stderr.match(/(?<=231m)[ ▄▀█]+/g) ?? [];
  const modules = drawn.flatMap((line) => ["▀█", "▄█"].map((dark) => [...line].map((cell) => dark.includes(cell))));
  expect(modules.slice(0, -1)).toEqual(encode(viewLink, { border: 2 }).data);

  const otherDriver = await server.share("drive");
  await server.restart("SIGKILL");
  const listed = JSON.parse((await serve("shares", "--json")).stdout);
  expect(listed.map(({ createdMs, expiresMs }) => (expiresMs - createdMs) / HOUR_MS)).toEqual([24, 1, 1]);
  const [owner, viewer, driver] = [await server.attach(), await attach(viewLink), await attach(driveLink)];
  const brief = await knock((await server.share("view", { seconds: 1 })).link);

  const slow = request(`${server.url}api/shares`, {
    method: "POST",
    headers: { authorization: `Bearer ${server.token}`, "content-type": "application/json", expect: "100-continue" },
  });
  await once(slow, "continue");

  const revoking = await launch({ box: server.box, args: ["serve", "revoke", listed[1].id] });
  expect(await driver.next("refused")).toMatchObject({ reason: "revoked", retry: false });
  await revoking.screen.waitFor("Replace your token");
  revoking.type("y\r");
  expect(await revoking.exited).toMatchObject({ code: 0 });
  expect(await owner.next("refused")).toMatchObject({ message: expect.stringContaining("icode serve url") });
  expect([await refusalOf(server.link), await refusalOf(otherDriver.link)]).toEqual(["bad_token", "revoked"]);
  slow.end(JSON.stringify({ terminal: otherDriver.terminal, role: "drive" }));
  expect((await once(slow, "response"))[0].statusCode).toBe(401);
  const rotated = linkIn(revoking.output);
  await attach(rotated);
  await viewer.sync();
  expect(await brief.next("refused")).toMatchObject({ reason: "expired", retry: false });

  await server.stop();
  expect((await serve("shares")).stdout).toMatch(new RegExp(`^ID .*\n${listed[0].id} +view +24h +\\w+\n$`));
  expect(await serve("revoke", listed[0].id)).toMatchObject({ code: 0 });
  expect(await serve("revoke", listed[0].id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No open link"),
  });
  await server.start();
  expect([server.link, await refusalOf(viewLink)]).toEqual([rotated, "revoked"]);

  const folder = server.box.path("~/.icode/serve");
  const audit = readFileSync(join(folder, "audit.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(audit.filter(({ share }) => share === listed[1].id).map(({ event }) => event)).toEqual(
    expect.arrayContaining(["link_made", "joined", "link_revoked", "left"]),
  );
  expect(audit).toContainEqual({ version: 1, time: expect.any(String), event: "token_rotated" });
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const stats = statSync(join(folder, name));
    if (!stats.isFile()) continue;
    expect([name, stats.mode & 0o077]).toEqual([name, 0]);
    const content = readFileSync(join(folder, name), "utf8");
    for (const link of [viewLink, driveLink, rotated]) expect(content).not.toContain(link.split("#token=")[1]);
  }
});

test("one timer waits for the next expiry, however far off, and none runs without a link", async () => {
  await using box = await sandbox();
  vi.useFakeTimers();
  const shares = new Shares(box.home, ignore, ignore);
  const ended = new Set();
  shares.on("ended", (id) => ended.add(id));
  const [late, soon] = [100 * 86_400, 5].map(
    (seconds) => shares.create({ terminal: "t", role: "view", seconds }).share,
  );
  expect(vi.getTimerCount()).toBe(1);
  vi.advanceTimersByTime(100 * 24 * HOUR_MS - 1);
  expect([...ended]).toEqual([soon?.id]);
  vi.advanceTimersByTime(1);
  expect([[...ended], vi.getTimerCount()]).toEqual([[soon?.id, late?.id], 0]);
  vi.useRealTimers();
});

test.each(["", "null", '{"version":1,"shares":[{"role":"owner"}]}'])(
  "a file of links holding %j is set aside",
  async (text) => {
    await using box = await sandbox({ files: { "shares.json": text } });
    const warn = vi.fn();
    expect(new Shares(box.project, ignore, warn).list()).toEqual([]);
    expect(warn.mock.calls).toMatchObject([[{ code: "damaged_shares" }]]);
    expect(await box.readFile("shares.json.damaged")).toBe(text);
  },
);

test("the audit log is bounded, keeps text harmless, and a failure to write it is told once", async () => {
  await using box = await sandbox();
  const warn = vi.fn();
  const audit = openAudit(box.project, (text) => text.replace("hunter2", "[secret]"), warn);
  writeFileSync(box.path("audit.jsonl"), Buffer.alloc(4 * 1024 * 1024));
  audit({ event: "joined", role: "view", who: `hunter2\n\x9b${"x".repeat(9000)}` });
  expect(readdirSync(box.project)).toEqual(["audit.1.jsonl", "audit.jsonl"]);
  expect(JSON.parse(await box.readFile("audit.jsonl")).who).toBe(`[secret]\n\ufffd${"x".repeat(1990)}`);

  mkdirSync(box.path("~/audit.jsonl"));
  const broken = openAudit(box.home, String, warn);
  for (let time = 0; time < 2; time++) broken({ event: "token_rotated" });
  expect(warn).toHaveBeenCalledOnce();
});
