import type { Feature, Ui } from "../ui.ts";
import { sessions } from "../words/sessions.ts";

export function sessionsFeature(ui: Ui): Feature {
  return {
    commands: [{ names: ["new"], summary: sessions.commands.new, run: () => ui.send({ type: "new_session" }) }],
  };
}
