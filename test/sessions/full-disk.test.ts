import { expect, test, vi } from "vitest";
import { drive, heldReply } from "../agent/harness.ts";
import { says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";

// A disk that fills and is then cleared, which takes root to arrange for real. It takes part of a write, as a real one does.
const disk = vi.hoisted(() => ({ full: false }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const appendFileSync = (file, bytes) => {
    fs.appendFileSync(file, disk.full ? bytes.subarray(0, 20) : bytes);
    if (disk.full) throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  };
  return { ...fs, appendFileSync };
});

test("on a full disk the prompt comes back, a reply waits in memory, and both are saved once there is room", async () => {
  const held = heldReply("Precious.");
  await using box = await sandbox({ model: [held.step, says("More.")] });
  const core = await drive(box);

  disk.full = true;
  core.prompt("one");
  expect(await core.next("returned")).toMatchObject({ text: "one", problem: { code: "disk_full" } });
  expect(box.model.requests).toEqual([]);

  disk.full = false;
  core.prompt("one");
  await core.next("delta");
  disk.full = true;
  held.release();
  expect(await core.idle()).toBe("failed");
  expect(core.entries("turn_end")[0].problem.message).toContain("Free some space");

  disk.full = false;
  core.prompt("two");
  await core.idle();
  await core.close();
  const resumed = await drive(box, { continueLatest: true });
  const texts = resumed.events[0].entries.flatMap((entry) => entry.text ?? entry.reply?.text ?? []);
  expect(texts).toEqual(["one", "Precious.", "two", "More."]);
  expect(resumed.events.filter(({ type }) => type === "warning")).toEqual([]);
});
