import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { claimAnySlot, pruneSlots } from "../../server/agent/undo/snapshots/slots.ts";
import { sandbox } from "../support/sandbox.ts";

const DAY_MS = 24 * 60 * 60_000;

test.each([
  ["only the newest eight", [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], 8],
  ["none that is over two weeks old", [0, 13, 15], 2],
])("the store of snapshots keeps %s, besides those in use", async (_, ages, kept) => {
  await using box = await sandbox();
  const root = box.path("~/snapshots");
  const [inUse, ...idle] = [99, ...ages].map((days) => {
    const slot = claimAnySlot(root, `/project-${days}`);
    slot.note({ session: "s", takenMs: Date.now() - days * DAY_MS, held: false });
    return slot;
  });
  box.defer(() => inUse.release());
  for (const slot of idle) slot.release();
  await pruneSlots(root);
  expect(readdirSync(root).sort()).toEqual(
    [inUse, ...idle.slice(0, kept)].map(({ folder }) => basename(folder)).sort(),
  );
});
