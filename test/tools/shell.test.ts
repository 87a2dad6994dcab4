import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { offeredShells } from "../../server/tools/shell/choose.ts";
import { plainTextStream } from "../../server/tools/shell/plain-text.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { isRunning, workshop } from "./workshop.ts";

test("gives both streams in order, as plain text, with the exit code", async () => {
  await using shop = await workshop({ files: { "sub/a": "" } });
  const command = String.raw`ls; echo two >&2; echo three > /dev/stderr; printf '\033[31mfour\033[0m\r\n'; (exit 3) | cat`;
  expect(await shop.call("bash", { command, workdir: "sub" })).toMatchObject({
    status: "failed",
    text: "a\ntwo\nthree\nfour\n[exit_code: 3]",
    view: { kind: "command", exitCode: 3 },
  });
  expect((await shop.call("bash", { command: "seq 999999 | head -1" })).status).toBe("ok");
  expect((await shop.call("bash", { command: "kill -KILL 0" })).text).toBe("[exit_code: 137]");
});

test("on Windows, Git Bash is offered beside the main shell, and WSL's bash is not taken for it", async () => {
  const files = { "wsl/bash.exe": "", "wsl/pwsh.exe": "", "Git/cmd/git.exe": "", "Git/bin/bash.exe": "" };
  await using box = await sandbox({ files });
  const names = (env) => offeredShells(env).map(({ name }) => name);
  const [bare, withGit] = [box.path("wsl"), `${box.path("wsl")}:${box.path("Git/cmd")}`];
  expect(names({ PATH: withGit })).toEqual(["sh"]);
  using _ = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  expect(names({ PATH: bare })).toEqual(["pwsh"]);
  expect(names({ PATH: bare, ProgramFiles: box.project })).toEqual(["pwsh", "git_bash"]);
  expect(offeredShells({ PATH: withGit })[1]).toMatchObject({ name: "git_bash", path: box.path("Git/bin/bash.exe") });
});

test("nothing waits for a keyboard", async () => {
  await using shop = await workshop({
    git: true,
    env: { EDITOR: "sleep 600", GIT_EDITOR: "sleep 600", PAGER: "sleep 600" },
  });
  const command =
    "cat; read -r answer < /dev/tty; git -p log; git -c user.name=a -c user.email=a@b.invalid commit --allow-empty";
  expect((await shop.call("bash", { command })).text).toMatch(/\/dev\/tty.*Start.*empty commit message/s);
});

test("our secrets reach neither the command nor its output", async () => {
  await using shop = await workshop({ env: { OPENAI_API_KEY: apiKey, OTHER: "kept" }, files: { a: apiKey } });
  let live = "";
  const command = "printenv OPENAI_API_KEY OTHER; head -c 12 a; sleep 0.1; tail -c +13 a";
  const { text } = await shop.call("bash", { command }, { onOutput: (piece) => (live += piece) });
  expect([text, live]).toEqual(["kept\n[secret]\n[exit_code: 0]", "kept\n[secret]"]);
});

test("long output keeps its head and tail, and all of it can be read unasked", async () => {
  await using shop = await workshop();
  const { text } = await shop.call("bash", { command: "seq 200000" });
  expect(text).toMatch(/^1\n2\n.*left out.*\n200000\n\[exit_code: 0\]$/s);
  expect(text.length).toBeLessThanOrEqual(16_000);
  const path = /saved in (\S+\.log)/.exec(text)?.[1] ?? "";
  expect(await shop.readFile(path)).toBe(Array.from({ length: 200_000 }, (_, index) => `${index + 1}\n`).join(""));
  expect((await shop.call("grep", { pattern: "^99999$", path })).asked).toEqual([]);
});

test("output that cannot be saved is still given, with the reason", async () => {
  await using shop = await workshop({ files: { "~/.icode/sessions": "in the way" } });
  expect((await shop.call("bash", { command: "seq 20000" })).text).toMatch(
    /Could not save it.*20000\n\[exit_code: 0\]$/s,
  );
});

test("returns when the shell exits, and ends what it left running on close", async () => {
  await using shop = await workshop();
  const pids = [];
  for (const command of ["sleep 600 & echo $!", "sleep 600 >/dev/null 2>&1 & echo $!"]) {
    const { status, text } = await shop.call("bash", { command });
    expect(status).toBe("ok");
    pids.push(Number.parseInt(text, 10));
  }
  expect(pids.map(isRunning)).toEqual([true, true]);
  await shop.tools.close();
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
});

test("an interrupt sends TERM to the whole group, then KILL", async () => {
  await using shop = await workshop();
  const stop = new AbortController();
  const command = `trap 'echo tidied' TERM; sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait`;
  const { status, text } = await shop.call("bash", { command }, { signal: stop.signal, onOutput: () => stop.abort() });
  expect([status, text]).toEqual(["interrupted", expect.stringMatching(/^\d+\ntidied\n\[Interrupted/)]);
  await expect.poll(() => isRunning(Number.parseInt(text, 10))).toBe(false);
});

test("plain text comes out the same however the output is cut up", () => {
  const token = fc.constantFrom(
    ["a", "a"],
    ["\r\n", "\n"],
    ["\rb", "\nb"],
    ["\x1b[1;31m", ""],
    ["\x1b]52;c;eA==\x07", ""],
    ["\x1b]8;;x\x1b\\", ""],
    ["\x1b(B", ""],
  );
  fc.assert(
    fc.property(fc.array(token), fc.integer({ min: 1, max: 9 }), (tokens, size) => {
      const stream = plainTextStream();
      const pieces =
        tokens
          .map(([raw]) => raw)
          .join("")
          .match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
      expect(pieces.map((piece) => stream.push(piece)).join("") + stream.end()).toBe(
        tokens.map(([, plain]) => plain).join(""),
      );
    }),
    { seed: 6, numRuns: 300 },
  );
});
