import type { Occasion } from "../../channel/lookout.ts";

export const notifications: Record<Occasion, string> = {
  approval_required: "Needs your approval",
  ask_user: "Has a question",
  turn_complete: "Finished",
  turn_error: "Failed",
};
