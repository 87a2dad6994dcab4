import type { Exit, TerminalInfo } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";

function advice(exit: Exit, mayStart: boolean): string {
  if (!mayStart) return "The owner can start it again.";
  return exit.resumes ? "Starting again picks up the same session." : "The server is still running.";
}

/** Shows the Start again screen, or with no `exit` removes it. */
export function showExit(exit: Exit | undefined, kind: TerminalInfo["kind"], mayStart: boolean): void {
  const panel = byId("exit");
  panel.hidden = !exit;
  if (!exit) return;
  const failed = exit.code !== 0 || exit.problem !== undefined;
  const program = kind === "shell" ? "The shell" : "icode";
  const cause = exit.signal ? `was ended by ${exit.signal}` : `stopped with status ${exit.code}`;
  panel.classList.toggle("failed", failed);
  byId("exit-title").textContent = `${program} ${failed ? cause : "has exited"}`;
  byId("exit-detail").textContent = exit.problem ?? advice(exit, mayStart);
  byId("start").hidden = !mayStart;
  // A failure can come in mid-sentence, when the next space would press a focused button and wipe the explanation.
  if (!failed) byId("start").focus();
}
