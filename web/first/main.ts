/** The script inside index.html. It signs in and fetches the screen while xterm.js is still downloading. */
import { say } from "../words/say.ts";
import "../page.css";
import { addressOf } from "../address.ts";
import { byId } from "../dom.ts";
import { gridFor } from "../grid.ts";
import { recall } from "../storage.ts";
import { Connection } from "./connection.ts";
import { showOffline } from "./offline.ts";
import { showStopped, signIn } from "./sign-in.ts";
import { followTheme, prefersDark } from "./theme.ts";

const { dataset } = document.documentElement;
dataset.textStep = recall("text-step") ?? "0";

const connection = new Connection(() => ({
  size: gridFor(byId("frame")),
  terminal: addressOf().terminal,
  name: recall("name"),
  dark: prefersDark(),
}));
window.icode = { connection };

followTheme(connection);
showOffline(connection);
signIn(connection);
// The role decides how much room the controls will need, before the first screen is drawn.
connection.listen((event) => {
  if (event.type === "welcome") dataset.role = event.you.role;
});

for (const name of ["online", "offline", "visibilitychange"]) {
  addEventListener(name, () => document.hidden || connection.check());
}
byId("main-script").addEventListener("error", () => showStopped(say("Part of this page did not download.")));
