import type { ListedModel, ModelDraft } from "../../config/model-draft.ts";
import type { Question } from "../questions.ts";

/** A profile that need not have been saved: the set-up's draft, or the keys of a file. */
export type Candidate = { draft: ModelDraft } | { keys: Record<string, unknown> };

export interface ModelSetupQuestions {
  /** Asks its server what it offers. */
  list_models: { given: Candidate; answer: ListedModel[] };
  /** Sends it one short message. The answer is the reply. */
  test_model: { given: Candidate; answer: string };
}

export type ModelSetupCommand = Question<ModelSetupQuestions>;
