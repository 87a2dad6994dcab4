import { fromHome } from "../../../base/tilde.ts";
import { settings } from "../../words/settings.ts";
import type { Group, RuntimeTab } from "./tabs.ts";

export const telemetryTab: RuntimeTab = {
  id: "telemetry",
  title: () => "OTel",
  async groups(_, sheet): Promise<Group[]> {
    const recording = await sheet.asker.ask("describe_telemetry", {});
    const { targets = [], withContent } = recording ?? {};
    const rows: Group["rows"] = targets.map(([signal, where]) => [signal, fromHome(where, sheet.ui.env.HOME)]);
    if (withContent) rows.push([settings.labels["otel.sensitive_data"]?.[0] ?? "", "✓"]);
    return [{ title: "OpenTelemetry", rows }];
  },
};
