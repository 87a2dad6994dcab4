import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type TestUserConfig, type ViteUserConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const files = readdirSync(join(import.meta.dirname, "test"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => `test/${name}`);
const mocking = files.filter((file) => readFileSync(join(import.meta.dirname, file), "utf8").includes("vi.mock("));

const LONG = /(long-task|undo\/kills|undo\/properties)\.test\.ts$/;

/** With no earlier run to go by, Vitest starts with the largest files. These are small, and would be left to run alone. */
class LongFirst extends BaseSequencer {
  override async sort(specs: TestSpecification[]): Promise<TestSpecification[]> {
    // A process is kept only for the next file of its own project, so the two must not be mixed.
    const rank = ({ project, moduleId }: TestSpecification): number =>
      project.config.isolate ? 0 : LONG.test(moduleId) ? 1 : 2;
    return (await super.sort(specs)).sort((a, b) => rank(a) - rank(b));
  }
}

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
    maxWorkers: 4,
    sequence: { sequencer: LongFirst },
  },
});
