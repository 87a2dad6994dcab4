import { type Problem, toProblem } from "../../base/problem.ts";
import type { ListedModel } from "../../config/model-draft.ts";
import { type ModelProfile, registerSecrets } from "../../config/model-profiles.ts";
import type { Handlers, Host } from "../host.ts";
import type { Candidate, ModelSetupCommand } from "./protocol.ts";

// Even a server that trickles gets no longer.
const LISTING_TIMEOUT_MS = 30_000;

async function profileOf(candidate: Candidate, { options: { env, secrets } }: Host): Promise<ModelProfile> {
  const { previewDraft, previewKeys } = await import("../../config/model-saving.ts");
  const profile = "draft" in candidate ? previewDraft(env, candidate.draft) : previewKeys(env, candidate.keys);
  registerSecrets([profile], env, secrets);
  return profile;
}

async function list(candidate: Candidate, host: Host): Promise<ListedModel[]> {
  const [profile, { listModels }] = await Promise.all([profileOf(candidate, host), import("../../models/listing.ts")]);
  return listModels(profile, { ...host.options, signal: AbortSignal.timeout(LISTING_TIMEOUT_MS) });
}

async function test(candidate: Candidate, host: Host): Promise<string> {
  const [profile, { greet }] = await Promise.all([profileOf(candidate, host), import("../../models/greeting.ts")]);
  return greet(profile, host.options);
}

function explain(error: unknown): Problem {
  const isLate = error instanceof Error && error.name === "TimeoutError";
  return isLate
    ? { code: "timeout", message: "The service took too long to answer. Check it, and try again." }
    : toProblem(error);
}

// Neither is awaited, so that a silent server does not hold up other commands.
export const modelSetupHandlers: Handlers<ModelSetupCommand> = {
  list_models({ requestId, ...candidate }, host): void {
    list(candidate, host).then(
      (models) => host.emit({ type: "model_list", requestId, models }),
      (error) => host.emit({ type: "model_list", requestId, models: [], problem: explain(error) }),
    );
  },

  test_model({ requestId, ...candidate }, host): void {
    test(candidate, host).then(
      (text) => host.emit({ type: "model_tested", requestId, text }),
      (error) => host.emit({ type: "model_tested", requestId, text: "", problem: explain(error) }),
    );
  },
};
