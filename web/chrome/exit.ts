import type { Exit } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";

/** Shows the Start again screen, or with no `exit` removes it. */
export function showExit(exit: Exit | undefined): void {
  const panel = byId("exit");
  panel.hidden = !exit;
  if (!exit) return;
  const failed = exit.code !== 0;
  const cause = exit.signal ? `was ended by ${exit.signal}` : `stopped with status ${exit.code}`;
  panel.classList.toggle("failed", failed);
  byId("exit-title").textContent = failed ? `icode ${cause}` : "icode has exited";
  byId("exit-detail").textContent = exit.resumes
    ? "Starting again picks up the same session."
    : "The server is still running.";
  // A failure can come in mid-sentence, when the next space would press a focused button and wipe the explanation.
  if (!failed) byId("start").focus();
}
