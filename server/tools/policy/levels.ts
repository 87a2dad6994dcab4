import type { AgentProfile } from "../../config/agents.ts";
import type { Tool } from "../tool.ts";
import type { Finding } from "./paths.ts";

/** The kinds that have a level of their own, which `approval.default` leaves alone. */
const BUILT_IN = /^(shell|filesystem\.write|web_search|web_fetch|todo|skill|mcp|extension\..+)$/;

/** What is left to approve of a call's findings, under the agent's policy. */
export function applyLevel(
  { name, kind }: Pick<Tool, "name" | "kind">,
  findings: Finding[],
  policy: AgentProfile["approval"],
): Finding[] {
  const key = [`${kind}.${name}`, name, kind]
    .map((each) => each.toLowerCase().replaceAll("-", "_"))
    .find((each) => Object.hasOwn(policy.overrides, each));
  const level = key ? policy.overrides[key] : BUILT_IN.test(kind) ? undefined : policy.default;
  if (level === "require") {
    return [...findings, { kind: "required", text: `This agent's profile says to ask before ${name}.` }];
  }
  if (level === undefined) return findings;
  return findings.flatMap((finding) => {
    if (finding.kind === "outside_write") return { ...finding, waived: true };
    return finding.kind === "sensitive" || finding.kind === "outside_read" ? finding : [];
  });
}
