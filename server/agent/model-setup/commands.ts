import { type ModelProfile, registerSecrets } from "../../config/model-profiles.ts";
import type { Handlers, Host } from "../host.ts";
import { answering } from "../questions.ts";
import type { Candidate, ModelSetupCommand } from "./protocol.ts";

const LISTING_TIMEOUT_MS = 30_000;

async function profileOf(candidate: Candidate, { options: { env, secrets } }: Host): Promise<ModelProfile> {
  const { previewDraft, previewKeys } = await import("../../config/model-saving.ts");
  const profile = "draft" in candidate ? previewDraft(env, candidate.draft) : previewKeys(env, candidate.keys);
  registerSecrets([profile], env, secrets);
  return profile;
}

export const modelSetupHandlers: Handlers<ModelSetupCommand> = {
  list_models: answering(async (candidate, host) => {
    const [profile, { listModels }, { withDeadline }] = await Promise.all([
      profileOf(candidate, host),
      import("../../models/listing.ts"),
      import("../../models/deadline.ts"),
    ]);
    return withDeadline(LISTING_TIMEOUT_MS, (signal) => listModels(profile, { ...host.options, signal }));
  }),

  test_model: answering(async (candidate, host) => {
    const [profile, { greet }] = await Promise.all([profileOf(candidate, host), import("../../models/greeting.ts")]);
    return greet(profile, host.options);
  }),
};
