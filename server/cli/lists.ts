import { visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { agentProfiles, defaultAgent } from "../agent/profiles.ts";
import { noModel } from "../agent/refusals.ts";
import { printableLine } from "../base/printable.ts";
import { toProblem } from "../base/problem.ts";
import { problemLines } from "../base/report.ts";
import { loadModelProfiles, type ModelProfile, pickModel } from "../config/model-profiles.ts";
import { loadSettings } from "../config/settings.ts";

export function listModels(): void {
  const { profiles, skipped, warnings } = loadModelProfiles(process.env);
  let active: ModelProfile | undefined;
  try {
    active = pickModel(profiles, loadSettings(process.env).settings.modelProfile, skipped);
  } catch (error) {
    // The list is how one finds the right name, so a wrong one must not stop it.
    warnings.push(toProblem(error));
  }
  for (const warning of warnings) process.stderr.write(problemLines("warning", warning));
  printTable(
    ["Active", "ID", "Name", "Provider", "API", "Model", "Context", "Flags"],
    profiles.map((profile) => [
      profile === active ? "*" : "",
      profile.id,
      profile.name,
      profile.provider,
      profile.apiStyle,
      profile.modelId,
      String(profile.maxContextTokens),
      [profile.stream && "stream", profile.vision && "vision"].filter(Boolean).join(","),
    ]),
  );
  if (!profiles.length) process.stderr.write(`${noModel().message}\n`);
}

export function listAgents(): void {
  printTable(
    ["Default", "Name", "Display Name", "Model"],
    agentProfiles.map((agent) => [agent === defaultAgent ? "*" : "", agent.name, agent.displayName, "active"]),
  );
}

function printTable(heading: string[], body: string[][]): void {
  const rows = [heading, ...body].map((row) => row.map(printableLine));
  const widths = heading.map((_, column) => Math.max(...rows.map((row) => visibleWidth(row[column] ?? ""))));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - visibleWidth(cell)));
    process.stdout.write(`${cells.join("  ").trimEnd()}\n`);
  }
}
