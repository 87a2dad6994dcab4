import { wholeNumber } from "../arguments.ts";

export const MAX_RESULTS = 100;

/** A larger number is taken as the most that we give, not refused. */
export const maxResultsSchema = wholeNumber(1).default(50).describe(`At most ${MAX_RESULTS}`);

export const SKIPPED_NOTE = "Hidden and ignored paths are skipped unless path names them.";
export const TIMEOUT_NOTE = "[The search ran out of time, so this may not be all. Name a narrower path.]";
