import { logEvents } from "../../agent/editing/log-events.ts";
import type { Feature } from "../ui.ts";

export function configurationFeature(): Feature {
  return { react: logEvents() };
}
