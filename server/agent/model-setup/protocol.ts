import type { Problem } from "../../base/problem.ts";
import type { ListedModel, ModelDraft } from "../../config/model-draft.ts";

/** A profile that need not have been saved: the set-up's draft, or the keys of a file. */
export type Candidate = { draft: ModelDraft } | { keys: Record<string, unknown> };

export type ModelSetupCommand =
  /** Asks its server what it offers. `model_list` answers. */
  | ({ type: "list_models"; requestId: number } & Candidate)
  /** Sends it one short message. `model_tested` answers. */
  | ({ type: "test_model"; requestId: number } & Candidate);

export type ModelList = { type: "model_list"; requestId: number; models: ListedModel[]; problem?: Problem };

export type ModelSetupEvent = ModelList | { type: "model_tested"; requestId: number; text: string; problem?: Problem };
