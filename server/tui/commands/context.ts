import type { Feature, Ui } from "../ui.ts";

export function contextFeature(_ui: Ui): Feature {
  return {};
}
