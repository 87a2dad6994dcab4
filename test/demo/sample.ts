import { readFileSync } from "node:fs";
import type { SandboxOptions } from "../support/sandbox.ts";
import { demoScript } from "./script.ts";

const paths = ["README.md", "package.json", "report.js", "src/bill.js", "test/bill.test.js"];

/** A small project with one failing test. */
export const sampleFiles: Record<string, string> = Object.fromEntries(
  paths.map((path) => [path, readFileSync(new URL(`sample/${path}`, import.meta.url), "utf8")]),
);

/** The whole demo, for `sandbox` or `launch`. A `pace` of 1 is for reading along; 0 never pauses. */
export function demoOptions(pace: number): SandboxOptions {
  return {
    files: sampleFiles,
    git: true,
    model: demoScript(pace),
    profile: { name: "Scripted demo", bypass_proxy: true },
    env: { SAMPLE_PAUSE_MS: String(350 * pace) },
  };
}
