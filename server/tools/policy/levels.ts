import type { AgentProfile } from "../../config/agents.ts";
import type { Tool } from "../tool.ts";
import type { ApprovalNeed, Concern } from "./need.ts";

/** The kinds that have a level of their own, which `approval.default` leaves alone. */
const BUILT_IN = /^(shell|filesystem\.write|web_search|web_fetch|todo)$/;

/** What is left to approve of a call's findings, under the agent's policy. Undefined: nothing. */
export function applyLevel(
  { name, kind }: Pick<Tool, "name" | "kind">,
  findings: Concern[],
  policy: AgentProfile["approval"],
): Omit<ApprovalNeed, "subject"> | undefined {
  const key = [`${kind}.${name}`, name, kind]
    .map((each) => each.toLowerCase().replaceAll("-", "_"))
    .find((each) => Object.hasOwn(policy.overrides, each));
  const level = key ? policy.overrides[key] : BUILT_IN.test(kind) ? undefined : policy.default;
  if (level === "require") {
    return { concerns: [...findings, { kind: "required", text: `This agent's profile says to ask before ${name}.` }] };
  }
  if (level === undefined) return findings.length > 0 ? { concerns: findings } : undefined;
  if (findings.some(({ kind }) => kind === "sensitive")) return { concerns: findings };
  const forced = findings.filter(({ kind }) => kind === "outside_read" || kind === "outside_write");
  if (forced.length === 0) return undefined;
  return { concerns: forced, waived: forced.every(({ kind }) => kind === "outside_write") };
}
