import { dirname } from "node:path";
import { expect, test } from "vitest";
import { fails, says } from "../model/index.ts";
import { apiKey, icode, sandbox } from "../support/sandbox.ts";

test("the doctor passes a sound set-up, and names each fault of a broken one with its cure", async () => {
  await using box = await sandbox({ model: [says("Hi."), fails(401, { error: { message: `Bad key ${apiKey}` } })] });
  const sound = await box.run(["doctor"]);
  expect(sound.stdout.match(/^✓ \w+/gm)).toHaveLength(7);
  expect(sound).toMatchObject({ code: 0, stdout: expect.stringContaining("Scripted answers") });

  box.writeFiles({
    "~/.icode/settings.yaml": "retry.max_retries: lots",
    "~/.icode/hooks/hooks.yaml": "hooks: [{ id: a }]",
    "~/.icode/themes/mine.yaml": "primary: nothing",
  });
  const { code, stdout } = await box.run(["doctor"], { env: { PATH: dirname(box.home) } });
  expect(stdout).toMatch(
    /✓ Pty.*✗ Git .*Install git.*✗ Settings .*line 1.*whole number.*hooks.yaml, line 1.*mine.yaml, line 1.*✗ Model .*key/s,
  );
  expect(stdout).not.toContain(apiKey);
  expect(code).toBe(1);
});

test("bash completes commands, options, their choices and the user's own names", async () => {
  await using box = await sandbox({ files: { ".icode/workflows/ring.ts": "", ".icode/workflows/r;b.ts": "" } });
  const script = `icode() { "${icode[0]}" "${icode[1]}" "$@"; }; eval "$(icode completion bash)"
    try() { COMP_WORDS=(icode "$@"); COMP_CWORD=$#; _icode; echo "\${COMPREPLY[*]}"; }
    try se; try serve sh; try run --ma; try run --approval ""; try run -C ""; try -m ""; try run -a Q; try workflow run r`;
  const { stdout } = await box.run([script], { command: ["bash", "-c"] });
  expect(stdout.split("\n")).toEqual([
    "serve sessions",
    "share shares",
    "--max-turns",
    "bypass",
    "",
    "scripted",
    "QA",
    "ring review-diff",
    "",
  ]);
});
