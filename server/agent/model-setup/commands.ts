import { toProblem } from "../../base/problem.ts";
import type { ListedModel, ModelDraft } from "../../config/model-draft.ts";
import type { Handlers, Host } from "../host.ts";
import type { ModelSetupCommand } from "./protocol.ts";

// Even a server that trickles gets no longer.
const LISTING_TIMEOUT_MS = 30_000;

async function list(draft: ModelDraft, { options: { env, secrets } }: Host): Promise<ListedModel[]> {
  secrets.add(draft.apiKey);
  const [{ previewDraft }, { listModels }] = await Promise.all([
    import("../../config/model-saving.ts"),
    import("../../models/listing.ts"),
  ]);
  return listModels(previewDraft(env, draft), { env, secrets, signal: AbortSignal.timeout(LISTING_TIMEOUT_MS) });
}

export const modelSetupHandlers: Handlers<ModelSetupCommand> = {
  // Not awaited, so that a silent server does not hold up other commands.
  list_models({ requestId, draft }, host): void {
    list(draft, host).then(
      (models) => host.emit({ type: "model_list", requestId, models }),
      (error) => host.emit({ type: "model_list", requestId, models: [], problem: toProblem(error) }),
    );
  },
};
