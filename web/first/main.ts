/** The script inside index.html. It signs in and fetches the screen while xterm.js is still downloading. */
import "../page.css";
import { showConnection } from "../chrome/connection-state.ts";
import { byId } from "../dom.ts";
import { gridFor } from "../grid.ts";
import { Connection } from "./connection.ts";
import { showStopped, signIn } from "./sign-in.ts";
import { followTheme } from "./theme.ts";

const connection = new Connection(() => gridFor(byId("frame")));
window.icode = { connection };

followTheme(connection);
showConnection(connection);
signIn(connection);

for (const name of ["online", "offline", "visibilitychange"]) {
  addEventListener(name, () => document.hidden || connection.check());
}
byId("main-script").addEventListener("error", () => showStopped("Part of this page did not download."));
