import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { dropCalls, tailStart, trimResults, unansweredStart } from "../../server/agent/context/items.ts";
import { History } from "../../server/agent/history.ts";
import { Journal } from "../../server/agent/journal.ts";
import type { Entry } from "../../server/sessions/entries.ts";
import { SessionLog } from "../../server/sessions/log.ts";
import { readBranch } from "../../server/sessions/parse.ts";
import { SessionStore } from "../../server/sessions/store.ts";

const root = mkdtempSync(join(tmpdir(), "icode-"));
afterAll(() => rmSync(root, { recursive: true }));
const store = new SessionStore(root);
const setup = { cwd: "/界", agent: "Code", model: "m" };

const acts = fc.array(
  fc.record({
    act: fc.constantFrom(
      "prompt",
      "prompt",
      "calls",
      "calls",
      "result",
      "result",
      "say",
      "end",
      "compact",
      "branch",
      "model",
    ),
    n: fc.nat(1000),
  }),
  { minLength: 10, maxLength: 50 },
);

/** Does what a session might, in any order. */
function play(script) {
  const log = new SessionLog(store, "tui", setup);
  const journal = new Journal(log, [], () => {});
  journal.commit({ type: "prompt", text: "first", midTurn: false });
  for (const [i, { act, n }] of script.entries()) {
    const { history } = journal;
    // Now and then a line spans several of the reader's chunks.
    const text = `界😀\n${i} `.repeat(n % 200 === 7 ? 60_000 : 1 + (n % 40));
    const calls =
      act === "calls" ? [0, 1, 2].slice(n % 3).map((k) => ({ id: `${i}-${k}`, name: "t", arguments: "{}" })) : [];
    const open = history.unanswered[n % 3]?.call;
    if (act === "prompt") journal.commit({ type: "prompt", text, midTurn: n % 4 === 0 });
    else if (act === "calls" || act === "say")
      journal.record({ type: "reply", reply: { text, reasoning: "", calls, stop: "done" }, labels: [] });
    else if (act === "result" && open)
      journal.record({ type: "tool_result", callId: open.id, result: { status: "ok", text }, durationMs: 0 });
    else if (act === "end") journal.endTurn({ outcome: "done", durationMs: 0 });
    else if (act === "model") log.changeSetup({ ...setup, model: `m${n}` });
    else if (act === "branch") journal.branch(n % (log.tip + 1) || null, { type: "redo", turns: 0 });
    else if (act === "compact") {
      journal.closeCalls(() => true);
      const cut = n % 2 ? tailStart(history.items, n) : unansweredStart(history.items);
      const [old, tail] = [history.items.slice(0, cut), history.items.slice(cut)];
      const items = [...dropCalls(trimResults(old), tail[0]?.turn ?? 0), ...tail];
      const span = { fromId: 1, keptId: 1, fromTurn: 1, toTurn: 1 };
      const sizes = { tokensBefore: 0, tokensAfter: 0 };
      journal.commit({
        type: "compaction",
        span,
        ...sizes,
        erased: false,
        setup: log.setup,
        facts: structuredClone(history.facts),
        items,
      });
    }
  }
  log.close();
  return { journal, id: log.id, path: store.logPath(log.id) };
}

/** The slow and plain way: every whole line, then parent after parent. */
function ancestors(bytes: Buffer): Entry[] {
  const entries = bytes
    .toString()
    .split("\n")
    .slice(1)
    .flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        return [];
      }
    });
  const branch: Entry[] = [];
  for (let entry = entries.at(-1); entry; entry = entries.find(({ id }) => id === entry.parent)) branch.unshift(entry);
  return branch;
}

async function resume(id: string) {
  const log = new SessionLog(store, "tui", { cwd: "", agent: "", model: "" }, id);
  const { entries, warning } = await log.load();
  return { log, entries, warning, journal: new Journal(log, entries, () => {}) };
}

const state = ({ items, facts, unanswered }: History) => ({ items, facts, unanswered });

test("the fold is the same live and resumed, and gives each call one result, straight after it", async () => {
  await fc.assert(
    fc.asyncProperty(acts, async (script) => {
      const { journal, id } = play(script);
      const resumed = await resume(id);
      expect([state(resumed.journal.history), resumed.log.setup]).toEqual([state(journal.history), journal.log.setup]);
      expect(resumed.entries.slice(1).filter(({ type }) => type === "compaction")).toEqual([]);
      resumed.journal.endTurn({ outcome: "done", durationMs: 0 });
      resumed.log.close();
      let owed: string[] = [];
      for (const message of resumed.journal.history.messages) {
        expect(message.role === "tool" ? message.callId : undefined).toBe(owed.shift());
        if (message.role === "assistant") owed = message.reply.calls.map(({ id }) => id);
      }
      expect(owed).toEqual([]);
    }),
    { seed: 4, numRuns: 150 },
  );
});

test("a log with compactions and branches, cut at any byte, gives the branch of its last whole line, and grows on", async () => {
  await fc.assert(
    fc.asyncProperty(acts, fc.nat(), async (script, where) => {
      const { id, path } = play(script);
      const whole = readFileSync(path);
      const bytes = whole.subarray(0, where % (whole.length + 1));
      writeFileSync(path, bytes);
      const branch = ancestors(bytes);
      expect(readBranch(path).entries).toEqual(branch);

      const { log, entries, journal } = await resume(id);
      expect(state(journal.history)).toEqual(state(new History(branch)));
      const paged = [...entries];
      while (paged[0]?.parent) paged.unshift(...(await log.page(paged[0].parent)));
      expect(paged).toEqual(branch);

      journal.commit({ type: "prompt", text: "after", midTurn: false });
      log.close();
      const again = await resume(id);
      again.log.close();
      expect([again.warning, state(again.journal.history)]).toEqual([undefined, state(journal.history)]);
    }),
    { seed: 5, numRuns: 200 },
  );
});
