import type { Facts } from "../../sessions/entries/context.ts";

// A report on a plan's progress can look like a plan itself, and must not push the real one out.
const KEPT_PLANS = 3;
const ANSWER_CHARS = 500;
const STEP = /^[ #*]{0,6}(?:(?:step |phase )?\d{1,2}[.):、]|[-*] )/gim;
const NAMES_A_PLAN = /\b(plan|proposal|propose|approach)\b|计划|方案/i;
const ASKS_LEAVE = /\b(shall|should|want|like|proceed|go ahead|ok|okay|good)\b[^\n]{0,100}\?\W{0,4}$/i;
const REFUSAL = /^\W{0,4}((no|nope|cancel)\s*([,.!]|$)|不要|不行|取消)/i;

/** Adds a reply to the plans if it proposes a list of steps and the user's answer is no refusal. */
export function withPlan(plans: Facts["plans"], text: string, answer: string): Facts["plans"] {
  const [first, second] = text.matchAll(STEP);
  if (!first || !second || REFUSAL.test(answer)) return plans;
  if (!NAMES_A_PLAN.test(text.slice(0, first.index)) && !ASKS_LEAVE.test(text.trimEnd().slice(-200))) return plans;
  return [...plans, { text, answer: answer.slice(0, ANSWER_CHARS).toWellFormed() }].slice(-KEPT_PLANS);
}
