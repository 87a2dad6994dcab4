import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import type { ChosenMode } from "../agent/approval/protocol.ts";
import type { Command, SessionInfo } from "../agent/protocol.ts";
import type { Option } from "../agent/setup/protocol.ts";
import { IcodeError } from "../base/problem.ts";

export const MODE_OPTION = "mode";

const MODES: (Option & { id: ChosenMode })[] = [
  { id: "manual", name: "Manual", summary: "Asks before anything that needs approval" },
  { id: "auto", name: "Auto", summary: "Asks unless a model finds the call safe" },
  { id: "bypass", name: "Bypass", summary: "Runs everything without asking" },
];

/** What a session could be switched to. */
export interface Offered {
  agents: Option[];
  models: Option[];
}

export function modesOf({ approval }: SessionInfo): SessionModeState {
  const availableModes = MODES.map(({ id, name, summary }) => ({ id, name, description: summary }));
  return { currentModeId: approval, availableModes };
}

export function optionsOf({ approval, agent, model }: SessionInfo, offered: Offered): SessionConfigOption[] {
  const agentId = offered.agents.find(({ name }) => name === agent)?.id;
  const models = offered.models.filter(({ id }) => !model?.bound || id === model.id);
  return [
    ...select({ id: MODE_OPTION, name: "Approval", category: "mode" }, approval, MODES),
    ...select({ id: "agent", name: "Agent" }, agentId, offered.agents),
    ...select({ id: "model", name: "Model", category: "model" }, model?.id, models),
  ];
}

function select(
  about: Pick<SessionConfigOption, "id" | "name" | "category">,
  current: string | undefined,
  choices: Option[],
): SessionConfigOption[] {
  const options = choices.map(({ id, name, summary }) => ({ value: id, name, description: summary }));
  return options.length ? [{ ...about, type: "select", currentValue: current ?? "", options }] : [];
}

/** None of these is saved as a default. */
export function commandFor(option: string, value: string): Command {
  if (option === "agent") return { type: "set_agent", agent: value };
  if (option === "model") return { type: "set_model", model: value };
  if (option !== MODE_OPTION) throw new IcodeError("bad_choice", "There is no such option. Use mode, agent or model.");
  const mode = MODES.find(({ id }) => id === value)?.id;
  if (mode) return { type: "set_approval", mode, save: false };
  throw new IcodeError("bad_choice", "There is no such mode. Use manual, auto or bypass.");
}
