import type { Feature, Ui } from "../ui.ts";

export function tasksFeature(_ui: Ui): Feature {
  return {};
}
