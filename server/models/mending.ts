import type { ProblemCode } from "../base/problem-codes.ts";
import type { Message, Refused } from "./conversation.ts";
import { isStaleReasoning, type ServiceFault } from "./failures/faults.ts";
import { latestImages } from "./history.ts";

/** What a refused request held, of the things that it can do without. */
export interface Sent {
  hasReasoning: boolean;
  images: string[];
}

const ABOUT_IMAGES = /image|\bvision|multi-?modal/i;
// Local servers refuse an image with a 500, but so does any server that is merely failing.
const FINDS_FAULT = /not support|unsupported|invalid|unknown format|missing|(failed|unable) to (load|decode|process)/i;
const TOO_MANY = /too (many|much)|at most|many-image|maximum of \d+ images/i;

/**
 * What to leave out so that a refused request goes through, if anything. Whatever is in the conversation would
 * otherwise fail every later request too. `code` is the plain verdict on the fault.
 */
export function leaveOut(
  fault: ServiceFault,
  code: ProblemCode,
  sent: Sent,
  before: Refused,
  messages: readonly Message[],
): Refused | undefined {
  if (isStaleReasoning(fault)) return sent.hasReasoning ? { ...before, reasoning: true } : undefined;
  const isLasting =
    /^(request_rejected|content_filter|wrong_address)$/.test(code) ||
    (code === "service_error" && FINDS_FAULT.test(fault.message));
  const isNamed = isLasting && ABOUT_IMAGES.test(fault.message);
  // A server without vision may only say that a message's content should be text.
  const isSuspect = isNamed || fault.status === 413 || (code === "request_rejected" && /content/i.test(fault.message));
  if (!isSuspect || !sent.images.length) return undefined;

  // The images that the model has already answered to are at fault only by their number.
  const latest = new Set(latestImages(messages));
  const isTooMuch = fault.status === 413 || TOO_MANY.test(fault.message);
  const likely = sent.images.filter((name) => latest.has(name) !== isTooMuch);
  return { ...before, images: [...before.images, ...(likely.length ? likely : sent.images)] };
}
