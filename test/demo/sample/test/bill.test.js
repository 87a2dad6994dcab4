import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { addTip, splitBill } from "../src/bill.js";

// Slowed down, so that you can watch the results come in.
beforeEach(() => setTimeout(Number(process.env.SAMPLE_PAUSE_MS ?? 350)));

test("a tip is rounded to the cent", () => {
  assert.equal(addTip(1999, 15), 2299);
});

test("an even bill gives equal shares", () => {
  assert.deepEqual(splitBill(9000, 3), [3000, 3000, 3000]);
});

test("the shares add up to the bill", () => {
  const paid = splitBill(10000, 3).reduce((sum, share) => sum + share);
  assert.equal(paid, 10000);
});

test("one person pays for everything", () => {
  assert.deepEqual(splitBill(4250, 1), [4250]);
});

test("a bill needs someone to pay it", () => {
  assert.throws(() => splitBill(4250, 0), RangeError);
});
