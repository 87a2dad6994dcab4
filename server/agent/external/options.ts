import { IcodeError } from "../../base/problem.ts";
import type { AcpProfile } from "../../config/acp-schema.ts";
import { flag } from "../../config/setting-kinds.ts";
import type { Link } from "./link.ts";
import { type ConfigOption, type Offered, optionsSchema } from "./messages.ts";

/** Something about an agent's session that can be chosen. */
export interface Setting {
  values: string[];
  method: string;
  params(value: string): object;
}

export function optionSetting({ id: configId, type, options }: ConfigOption): Setting {
  const isFlag = type === "boolean";
  const choices = options.flatMap((each) => ("value" in each ? each : each.options));
  return {
    values: isFlag ? ["true", "false"] : choices.map(({ value }) => value),
    method: "session/set_config_option",
    params: (value) => (isFlag ? { configId, type, value: flag.parse(value) } : { configId, value }),
  };
}

function inCategory({ configOptions }: Offered, wanted: string): Setting | undefined {
  const option = configOptions?.find(({ category }) => category === wanted);
  return option && optionSetting(option);
}

export function modeSetting(offered: Offered): Setting | undefined {
  const values = offered.modes?.availableModes.map(({ id }) => id);
  return values
    ? { values, method: "session/set_mode", params: (modeId) => ({ modeId }) }
    : inCategory(offered, "mode");
}

export function modelSetting(offered: Offered): Setting | undefined {
  const values = offered.models?.availableModels.map(({ modelId }) => modelId);
  const older = values && { values, method: "session/set_model", params: (modelId: string): object => ({ modelId }) };
  return inCategory(offered, "model") ?? older;
}

/** Makes the profile's choices. Resolves with those that could not be made and that it can do without. */
export async function choose(link: Link, first: Offered, acp: AcpProfile): Promise<IcodeError[]> {
  const offered = { ...first };
  const passedOver: IcodeError[] = [];
  async function set(key: string, wanted: string, setting: Setting | undefined, isNeeded: boolean): Promise<void> {
    try {
      const value = setting?.values.find((each) => each.toLowerCase() === wanted.toLowerCase());
      if (!setting || value === undefined) {
        const advice = setting?.values.length ? `Use one of: ${setting.values.slice(0, 20).join(", ")}` : "Remove it";
        throw link.program.failure("external_option", `does not offer "${wanted}" for acp.${key}. ${advice}.`);
      }
      const exact = setting.values.includes(wanted) ? wanted : value;
      // One choice can change what else there is to choose.
      const answer = await link.request(setting.method, setting.params(exact), optionsSchema);
      offered.configOptions = answer.configOptions ?? offered.configOptions;
    } catch (error) {
      if (isNeeded || !(error instanceof IcodeError && /^external_(option|error)$/.test(error.code))) throw error;
      passedOver.push(error);
    }
  }

  const isStrict = !acp.best_effort_options;
  if (acp.model_id) await set("model_id", acp.model_id, modelSetting(offered), false);
  if (acp.session_mode) await set("session_mode", acp.session_mode, modeSetting(offered), isStrict);
  for (const [id, value] of Object.entries(acp.config_options)) {
    const option = offered.configOptions?.find((each) => each.id === id);
    await set(`config_options.${id}`, value, option && optionSetting(option), isStrict);
  }
  return passedOver;
}
