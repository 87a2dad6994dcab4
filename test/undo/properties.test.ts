import { chmodSync, existsSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { open, sh, treeOf, write } from "./rig.ts";

const path = fc.constantFrom("a", "b b", "d/c", "d/e/界", "run.sh");
const anyPath = fc.oneof({ arbitrary: path, weight: 4 }, { arbitrary: fc.constant("ignored.log"), weight: 1 });
const text = fc.constantFrom("", "one\n", "two\n", "crlf\r\n$Id$\r\n", "no end");
const mode = fc.constantFrom(0o600, 0o644, 0o664, 0o700, 0o755);
const made = (target: string, command: string) => sh(`mkdir -p d/e; ${command} '${target}'`);

const call = fc.oneof(
  fc.tuple(anyPath, text).map(([to, content]) => write(to, content)),
  anyPath.map((to) => calls("edit_file", { path: to, old_string: "o", new_string: "oo", replace_all: true })),
  path.map((to) => made(to, "printf '\\351\\0\\r\\n' >>")),
  path.map((to) => made(to, "sleep 0; echo slow >")),
  path.map((to) => sh(`rm -f '${to}'`)),
  fc.tuple(path, mode).map(([to, bits]) => sh(`chmod ${bits.toString(8)} '${to}'`)),
  fc.tuple(fc.constantFrom("mv", "cp"), path, path).map(([program, from, to]) => made(to, `${program} '${from}'`)),
  fc.constantFrom(sh("rm -rf d"), sh("ln -sf a run.sh")),
);
const action = fc.oneof(
  { weight: 5, arbitrary: fc.record({ turn: fc.array(call, { minLength: 1, maxLength: 3 }) }) },
  { weight: 3, arbitrary: fc.record({ user: anyPath, change: fc.oneof(text, mode, fc.constant(null)) }) },
  { weight: 3, arbitrary: fc.record({ back: fc.nat(2), files: fc.constantFrom("all", "own", "own", "none") }) },
  { weight: 2, arbitrary: fc.record({ redo: fc.constant(true), files: fc.constantFrom("all", "own") }) },
  { weight: 1, arbitrary: fc.constant({ reopen: true }) },
);

type Tree = Record<string, string>;
/** The whole tree before and after something that icode did. */
type Move = [Tree, Tree];

const differing = (a: Tree, b: Tree) => Object.keys({ ...a, ...b }).filter((name) => a[name] !== b[name]);

test("any mix of edits, commands, the user's changes, rollbacks and redos ends with the expected bytes and modes", async () => {
  const seen = { restored: 0, asked: 0, redone: 0 };
  const property = fc.asyncProperty(
    fc.boolean(),
    fc.array(action, { minLength: 12, maxLength: 18 }),
    async (git, actions) => {
      const files = {
        a: "one\n",
        "d/c": "two\r\n",
        "ignored.log": "log\n",
        ".gitignore": "*.log\n",
        ".gitattributes": "* text ident\n",
      };
      await using box = await sandbox({
        files,
        git,
        env: { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.safecrlf", GIT_CONFIG_VALUE_0: "false" },
      });
      const now = () => treeOf(box.project);
      let core = await open(box);
      let turns: Move[][] = [];
      let redos: { turns: Move[][]; move: Move }[] = [];

      async function goBack(to, mode: string, moves: Move[]): Promise<Move> {
        const start = now();
        const expected = { ...start };
        const caveats = await core.caveats(to);
        for (const name of new Set(moves.flatMap((move) => differing(...move)))) {
          const own = moves.filter(([before, after]) => before[name] !== after[name]);
          const isShared = own.some(([, after], at) => after[name] !== (own[at + 1]?.[0] ?? start)[name]);
          const first = own[0][0][name];
          if (first === start[name]) continue;
          // Where icode left a file as it found it, what is there now is all someone else's.
          if (first === own.at(-1)[1][name] && !(name in caveats)) continue;
          expect(caveats[name], name).toMatch(isShared ? /^(during|between|since)$/ : /^(|during)$/);
          if (mode === "none" || (mode === "own" && caveats[name])) continue;
          if (first === undefined) delete expected[name];
          else expected[name] = first;
        }
        if (Object.values(caveats).some(Boolean)) {
          expect((await core.undo(to)).type).toBe("undo_unsure");
          expect(now()).toEqual(start);
          seen.asked++;
        }
        expect((await core.agree(to, mode)).type).toBe("undone");
        expect(now()).toEqual(expected);
        seen.restored += differing(start, expected).length;
        return [start, expected];
      }

      for (const each of actions) {
        if (each.turn) {
          const trees: Tree[] = [];
          const noting = (step) => (reply, request) => trees.push(now()) && step(reply, request);
          await core.turn(...[...each.turn, says("Done.")].map(noting));
          turns.push(trees.slice(1).map((after, at) => [trees[at], after]));
          redos = [];
        } else if (each.user) {
          if (each.change === null) rmSync(box.path(each.user), { force: true });
          else if (typeof each.change === "string") box.writeFiles({ [each.user]: `mine ${each.change}` });
          else if (existsSync(box.path(each.user))) chmodSync(box.path(each.user), each.change);
        } else if (each.reopen && core.entries("prompt").length) {
          await core.close();
          core = await open(box, { session: core.id });
        } else if (each.redo && redos.length) {
          const last = redos.pop();
          await goBack("redo", each.files, [last.move]);
          turns = last.turns;
          seen.redone++;
        } else if ("back" in each && turns.length) {
          const keep = Math.max(0, turns.length - 1 - each.back);
          redos.push({ turns, move: await goBack({ keep }, each.files, turns.slice(keep).flat()) });
          turns = turns.slice(0, keep);
        }
      }
      expect(core.warnings()).toEqual([]);
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 5),
    numRuns: Number(process.env.RUNS ?? 14),
    endOnFailure: true,
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(2);
}, 200_000);
