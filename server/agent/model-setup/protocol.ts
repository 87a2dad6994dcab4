import type { Problem } from "../../base/problem.ts";
import type { ListedModel, ModelDraft } from "../../config/model-draft.ts";

/** Asks the draft's server what it offers. `model_list` answers. */
export type ModelSetupCommand = { type: "list_models"; requestId: number; draft: ModelDraft };

export type ModelSetupEvent = { type: "model_list"; requestId: number; models: ListedModel[]; problem?: Problem };
