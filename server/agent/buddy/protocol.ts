import type { Problem } from "../../base/problem.ts";

/** Has a model speak for the user's pet. It is told `character` and nothing of the session. `buddy_said` answers. */
export type BuddyCommand = { type: "pet_buddy"; character: string };

export type BuddyEvent = { type: "buddy_said"; text: string; problem?: Problem };
