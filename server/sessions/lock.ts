import { claimFolder } from "../base/lock.ts";
import { IcodeError } from "../base/problem.ts";

/** Makes this process the session's one writer, and returns the way to let go. */
export function lockSession(folder: string): () => void {
  const claim = claimFolder(folder);
  if ("release" in claim) return claim.release;
  const message = `This session is open in another icode (process ${claim.holder}). Use that one, or exit it and try again.`;
  throw new IcodeError("session_in_use", message);
}
