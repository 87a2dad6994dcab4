import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type TestUserConfig, type ViteUserConfig } from "vitest/config";

const files = readdirSync(join(import.meta.dirname, "test"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => `test/${name}`);
const mocking = files.filter((file) => readFileSync(join(import.meta.dirname, file), "utf8").includes("vi.mock("));

const project = (test: TestUserConfig): ViteUserConfig => ({
  oxc: { target: "node20" },
  test: {
    unstubEnvs: true,
    // The limits are for a machine that is busy with other work. A test that passes never waits for one.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { interval: 20, timeout: 30_000 } },
    ...test,
  },
});

export default defineConfig({
  test: {
    // Loading and warming up the source costs more than most files' tests, so files share a process. One that replaces
    // a module cannot: another file may have loaded the real one already.
    projects: [
      project({ name: "alone", include: mocking }),
      project({ name: "shared", include: ["test/**/*.test.ts"], exclude: mocking, isolate: false }),
    ],
    // Tests spend much of their time waiting on other processes.
    maxWorkers: 3,
  },
});
