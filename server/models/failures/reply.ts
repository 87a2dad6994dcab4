import type { ModelProfile } from "../../config/profile.ts";
import type { ReplyFault } from "./faults.ts";
import { addressOf, keyIn, type Verdict } from "./verdict.ts";

export function judgeReply(reason: ReplyFault["reason"], profile: ModelProfile, host: string): Verdict {
  switch (reason) {
    case "content_filter":
      return [reason, "The model or its content filter refused to reply. Rephrase the request."];
    case "context_overflow": {
      const next = `Check that ${keyIn(profile, "max_context_tokens")} matches the model, then use /compact or /new.`;
      return [reason, `The request exceeds the model's context window. ${next}`];
    }
    case "empty_reply":
      return [reason, `${host} sent an empty reply. Try again. If it goes on, check ${addressOf(profile)}.`, true];
    case "reply_interrupted":
      return [reason, `The reply from ${host} broke off before it was finished. Try again.`, true];
    case "reply_too_large":
      return [reason, `${host} sent more than the limit of 64 MiB without finishing. Check ${addressOf(profile)}.`];
    case "bad_reply": {
      const next = `Check ${addressOf(profile)}, the API style, and any gateway in between.`;
      return [reason, `${host} answered with something that is not a model's reply. ${next}`];
    }
  }
}
