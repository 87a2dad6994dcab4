import { expect } from "vitest";
import { identifyProcess } from "../../server/base/processes.ts";

/** Waits until none of these is running. A process that only waits to be reaped has ended. */
export function allEnded(pids: number[]): Promise<void> {
  expect(pids.every((pid) => pid > 1)).toBe(true);
  return expect.poll(() => pids.filter(identifyProcess)).toEqual([]);
}
