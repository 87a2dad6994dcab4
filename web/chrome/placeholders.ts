import { byId } from "../dom.ts";
import { say } from "../words/say.ts";
import { box, button, element } from "./element.ts";
import { icon } from "./icons.ts";
import type { State } from "./state.ts";
import { openTerminal } from "./terminals.ts";

/** What stands in the terminal's place when there is no screen to show. */
export function addPlaceholders(state: State): void {
  const hidden = element(
    "section",
    { className: "placeholder", role: "status" },
    icon("lock"),
    element("h1", {}, say("The owner is on a private screen")),
    element("p", {}, say("The shared session will come back here by itself.")),
  );
  const advice = element("p");
  const gone = element(
    "section",
    { className: "placeholder", role: "alert" },
    icon("shell"),
    element("h1", {}, say("This terminal was closed")),
    advice,
    box(
      "actions",
      button("", () => openTerminal(state, "agent"), say("New agent")),
      button("plain", () => openTerminal(state, "shell"), say("New shell")),
    ),
  );
  byId("frame").append(hidden, gone);
  state.watch(() => {
    hidden.hidden = !state.hidden || state.exited;
    gone.hidden = !state.gone;
    advice.textContent =
      state.terminals.length > 0
        ? say("Sessions stay saved. Choose another above, or open a new one.")
        : say("Sessions stay saved. No other is open.");
  });
}
