import type { Settings } from "../../config/settings.ts";
import type { Scope } from "../scope.ts";

/** In tokens. */
export interface Budget {
  window: number;
  /** What a request may hold. */
  input: number;
  /** The most that memory, a summary or one tool result may take. */
  quarter: number;
  keepRecent: number;
}

const DEFAULT_SHARE = 20_000;
const LEAST_INPUT = 2000;
const LEAST_OUTPUT = 256;
const MARGIN = { ofWindow: 0.01, ofGuess: 0.25 };

export function budgetOf(settings: Settings, window: number = settings["context.fallback_context_length"]): Budget {
  const share = Math.min(DEFAULT_SHARE, Math.floor(window / 4));
  const reserved = settings["context.reserved"] ?? share;
  // One setting serves every model, and may have been meant for a far larger one.
  const input = window - (window - reserved < LEAST_INPUT ? share : reserved);
  return { window, input, quarter: Math.floor(input / 4), keepRecent: settings["context.keep_recent_tokens"] ?? share };
}

/** A conversation that the service stores is the service's to fit into the window, until it refuses one. */
export function isStored({ kit: { profile } }: Scope): boolean {
  return profile?.apiStyle === "responses" && profile.chatOptions.body.store === true;
}

/** The most that a reply can take of the window, with a margin for error in the `guessed` part of the request. */
export function outputRoom({ window }: Budget, used: number, guessed: number): number {
  return Math.max(LEAST_OUTPUT, Math.floor(window - used - window * MARGIN.ofWindow - guessed * MARGIN.ofGuess));
}
