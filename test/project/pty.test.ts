import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/sandbox.ts";

// node-pty 1.1.0 shipped it without the bit, and no terminal could be opened on a Mac.
test.each(["arm64", "x64"])("node-pty's launcher for macOS on %s is executable", (processor) => {
  const { mode } = statSync(join(repository, `node_modules/node-pty/prebuilds/darwin-${processor}/spawn-helper`));
  expect(mode & 0o100).toBe(0o100);
});
