import { recall } from "../storage.ts";
import { say } from "../words/say.ts";
import { box, button, fill, labelled, span } from "./element.ts";
import { icon } from "./icons.ts";
import { askName } from "./presence.ts";
import type { State } from "./state.ts";
import { folderName, ROLES, until } from "./words.ts";

/** In place of the switcher: what this guest may do, where, and for how long. */
export function guestBadge(state: State): HTMLElement {
  const about = box("about");
  const name = labelled(
    say("Set your name"),
    button("quiet", () => askName(state), icon("person"), span("wide", say("Set your name"))),
  );
  const root = box("guest", about, name);
  state.watch(() => {
    const { welcome, status } = state;
    root.hidden = !welcome || state.isOwner;
    if (!welcome || root.hidden) return fill(about);
    const { you, expiresMs } = welcome;
    const title = status?.title || (status && folderName(status.cwd)) || say("Shared terminal");
    const words = span("words", span("name", title), expiresMs !== undefined && span("details", until(expiresMs)));
    fill(about, span(`chip ${you.role}`, ROLES[you.role]), words);
    name.hidden = recall("name") !== undefined;
  });
  return root;
}
