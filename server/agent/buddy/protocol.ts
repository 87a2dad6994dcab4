import type { Question } from "../questions.ts";

export interface BuddyQuestions {
  /** Has a model speak for the user's pet. It is told `character` and nothing of the session. */
  pet_buddy: { given: { character: string }; answer: string };
}

export type BuddyCommand = Question<BuddyQuestions>;
