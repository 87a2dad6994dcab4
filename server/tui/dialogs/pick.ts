import type { Ui } from "../ui.ts";
import type { Manner } from "./dialog.ts";
import type { PickerSpec } from "./picker.ts";

/** Opens a list to choose from. The function returned closes it. */
export function pick(ui: Ui, spec: PickerSpec, manner: Manner = {}): () => void {
  return ui.open(async (host) => new (await import("./picker.ts")).Picker(spec, host, manner.as), manner);
}
