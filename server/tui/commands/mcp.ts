import type { Feature, Ui } from "../ui.ts";

/** Starts the servers while the first message is typed, so that neither the launch nor the message waits for them. */
export function mcpFeature(ui: Ui): Feature {
  let hasStarted = true;
  return {
    react(event): void {
      if (event.type === "opened") hasStarted = false;
    },
    drawn(): void {
      if (hasStarted || !ui.composer.isMessage) return;
      hasStarted = true;
      ui.send({ type: "start_mcp" });
    },
  };
}
