import { readdirSync } from "node:fs";
import { stringify } from "yaml";
import { environmentOf } from "../../server/tools/shell/process-table.ts";
import { examplesIn } from "../acp/support.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** The first block of code in that language on a page of the manual. */
export const example = (page: string, language: string): string => examplesIn(page, language)[0];

export const hooksFile = (...hooks: object[]) => ({
  "~/.icode/hooks/hooks.yaml": stringify({ hooks }, { aliasDuplicateObjects: false }),
});

/** A hook that runs some shell text, and is awaited unless `more` says otherwise. */
export const hook = (id: string, event: string, shell: string, more: object = {}) => ({
  ...{ id, event, run: { shell }, execution: { mode: "blocking" } },
  ...more,
});

export const answers = (result: object) => `echo '${JSON.stringify(result)}' > "$ICODE_HOOK_RESULT"`;

export const agentWith = (...extensions: string[]) => ({
  "~/.icode/agents/Mine.yaml": stringify({
    name: "Mine",
    extensions,
    tools: { builtins: ["shell", "filesystem.read"] },
  }),
});

export const warningsOf = (core) =>
  core.events.flatMap(({ type, problem }) => (type === "warning" ? problem.message : []));
export const resultsOf = (core) => core.entries("tool_result").map(({ result }) => result.text);

/** The processes that have the sandbox's HOME. */
export const survivors = (box: Sandbox) =>
  process.platform === "linux"
    ? readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && environmentOf(Number(pid)).includes(box.home))
    : [];
