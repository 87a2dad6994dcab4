import type { Probed } from "../../../agent/delegation/protocol.ts";
import { printableLine } from "../../../base/printable.ts";
import { type Problem, toProblem } from "../../../base/problem.ts";
import { acpSchema } from "../../../config/acp-schema.ts";
import type { AgentFile } from "../../../config/agent-editing.ts";
import { fromForm } from "../../../config/form-data.ts";
import { shapeOf } from "../../../config/shape.ts";
import { external as words } from "../../words/external.ts";
import { explain, inBrief } from "../../words/problems.ts";
import { action } from "../controls.ts";
import { type Line, note } from "../line.ts";
import type { Sheet } from "../sheet.ts";
import type { AgentPage } from "./tabs.ts";

const KEYS = [
  ...["acp.command", "acp.cwd", "acp.allow_external_cwd", "acp.args", "acp.env"],
  ...["#acp.session", "acp.session_mode", "acp.model_id", "acp.best_effort_options", "acp.config_options"],
  ...["#acp.limits", "acp.result_mode", "acp.handshake_timeout_seconds", "acp.idle_timeout_seconds"],
];

export function externalPage(sheet: Sheet): AgentPage {
  /** What the latest test of each agent found. */
  const found = new WeakMap<AgentFile, Line[]>();

  function test(file: AgentFile): void {
    const [name, keys] = [String(file.data.name || "It"), fromForm(shapeOf(acpSchema), file.data.acp, "acp.")];
    const waiting = [note(words.testing, "muted")];
    found.set(file, waiting);
    void sheet.asker
      .ask("test_external", { name, keys })
      .then(findings, (error) => failure(toProblem(error)))
      .then((lines) => {
        if (found.get(file) === waiting) found.set(file, lines);
        sheet.ui.redraw();
      });
  }

  return ({ form, file }) => {
    const run = (): void => void sheet.attempt(() => test(file));
    const button = action("acp.test", words.test, run, { about: words.aboutTest, role: "primary" });
    const remark = (): Line => note(form.text("acp.command") ? words.unused : words.intro);
    return {
      ...{ keys: KEYS, labels: words.labels },
      looks: {
        "acp.command": {
          beside: () => [button],
          after: () => [note(""), ...(found.get(file) ?? [remark()]), note("")],
        },
      },
    };
  };
}

function failure(problem: Problem): Line[] {
  const { message, detail } = explain(problem);
  return [note(printableLine(`✗ ${message}`), "error"), ...(detail ? [note(printableLine(detail), "muted")] : [])];
}

function findings(probed: Probed): Line[] {
  const { facts } = words;
  const rows: [string, string[]][] = [
    [facts.identity, [probed.identity]],
    [facts.capabilities, probed.capabilities],
    [facts.modes, probed.modes],
    [facts.models, probed.models],
    ...probed.options.map(({ id, values }): [string, string[]] => [facts.option(id), values]),
    [facts.authMethods, probed.authMethods],
  ];
  return [
    note(`✓ ${words.opened}`, "success"),
    ...rows.map(([name, items]) => note(printableLine(`${name}: ${items.join(", ") || words.none}`), "muted")),
    ...probed.unmet.map((problem) => note(printableLine(inBrief(problem)), "warning")),
  ];
}
