import { existsSync } from "node:fs";
import type { Problem } from "../../base/problem.ts";
import { interfaceSettings } from "../../config/setting-table.ts";
import type { ProjectContent } from "../../config/trust.ts";
import type { Emit } from "../protocol.ts";
import type { Kit } from "./kit.ts";
import type { SetupEvent } from "./protocol.ts";

/** Tells the front end what a kit offers and what is wrong with it. What was so with `before` is not said again. */
export function announceKit(kit: Kit, before: Kit | undefined, emit: Emit): void {
  const { settings, agents, models, project } = kit.config;
  emit({
    type: "configured",
    agents: agents.agents
      .filter((agent) => !agent.sub_agent_only)
      .map((agent) => ({ id: agent.name, name: agent.display_name, summary: agent.description })),
    models: models.profiles.map(({ id, name, modelId }) => ({ id, name, summary: modelId })),
    settings: interfaceSettings(settings),
  });
  const known = new Set(before && problemsOf(before).map(({ message }) => message));
  for (const problem of problemsOf(kit)) if (!known.has(problem.message)) emit({ type: "warning", problem });
  if (project && !project.trusted && project.hash !== before?.config.project?.hash) {
    emit(untrusted(project));
  }
  if (!existsSync(kit.cwd)) emit({ type: "workdir_gone", cwd: kit.cwd });
}

export function untrusted({ cwd, listing, hash }: ProjectContent): SetupEvent {
  return { type: "untrusted", path: cwd, text: listing, hash };
}

function problemsOf({ config, warnings }: Kit): Problem[] {
  return [...config.warnings, ...warnings];
}
