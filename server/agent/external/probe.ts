import { isRecord } from "../../base/json.ts";
import { IcodeError, toProblem } from "../../base/problem.ts";
import { acpSchema } from "../../config/acp-schema.ts";
import type { Probed } from "../delegation/protocol.ts";
import type { External } from "./launch.ts";
import { Link } from "./link.ts";
import { choose, modelSetting, modeSetting, optionSetting } from "./options.ts";

const MAX_SECONDS = 15;
const MAX_ITEMS = 100;
const MAX_ITEM_CHARS = 100;

/** Opens a session without a task, to see what an agent offers. `keys` is an `acp` block that need not be saved. */
export async function probe(keys: unknown, where: Omit<External, "acp">): Promise<Probed> {
  const { data: acp, error } = acpSchema.safeParse(keys ?? {});
  if (!acp) throw new IcodeError("bad_agent", `acp.${error.issues[0]?.path.join(".")} ${error.issues[0]?.message}.`);
  const tidy = (text: string): string => where.secrets.mask(text).slice(0, MAX_ITEM_CHARS).toWellFormed();
  const listed = (items: string[] = []): string[] => items.slice(0, MAX_ITEMS).map(tidy);

  const startedMs = Date.now();
  const link = await Link.start({ ...where, acp }, AbortSignal.timeout(MAX_SECONDS * 1000));
  try {
    const secondsLeft = Math.max(1, MAX_SECONDS - Math.round((Date.now() - startedMs) / 1000));
    const { greeting, offered } = await link.open(Math.min(acp.handshake_timeout_seconds, secondsLeft));
    const { agentInfo, agentCapabilities, authMethods } = greeting;
    return {
      identity: tidy([agentInfo?.title ?? agentInfo?.name, agentInfo?.version].filter(Boolean).join(" ")),
      capabilities: listed(namesIn(agentCapabilities)),
      modes: listed(modeSetting(offered)?.values),
      models: listed(modelSetting(offered)?.values),
      options: (offered.configOptions ?? [])
        .slice(0, MAX_ITEMS)
        .map((option) => ({ id: tidy(option.id), values: listed(optionSetting(option).values) })),
      authMethods: listed(authMethods.map(({ id, name }) => name ?? id)),
      unmet: (await choose(link, offered, { ...acp, best_effort_options: true })).map(toProblem),
    };
  } finally {
    await link.close();
  }
}

/** A capability is `true` or an object. They come in groups, such as `promptCapabilities`. */
function namesIn(capabilities: unknown): string[] {
  const on = (group: unknown): [string, unknown][] =>
    Object.entries(isRecord(group) ? group : {}).filter(([key, value]) => value && key !== "_meta");
  return on(capabilities).flatMap(([key, value]) =>
    isRecord(value) ? on(value).map(([name]) => `${key.replace(/Capabilities$/, "")}.${name}`) : key,
  );
}
