import type { Exit, TerminalInfo } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";
import { relay, say } from "../words/say.ts";

function advice(exit: Exit, mayStart: boolean): string {
  if (!mayStart) return say("The owner can start it again.");
  return exit.resumes ? say("Starting again picks up the same session.") : say("The server is still running.");
}

/** Shows the Start again screen, or with no `exit` removes it. */
export function showExit(exit: Exit | undefined, kind: TerminalInfo["kind"], mayStart: boolean): void {
  const panel = byId("exit");
  panel.hidden = !exit;
  if (!exit) return;
  const failed = exit.code !== 0 || exit.problem !== undefined;
  const program = kind === "shell" ? say("The shell") : "icode";
  const cause = exit.signal ? "{0} was ended by {1}" : "{0} stopped with status {1}";
  panel.classList.toggle("failed", failed);
  byId("exit-title").textContent = say(failed ? cause : "{0} has exited", program, exit.signal ?? `${exit.code}`);
  byId("exit-detail").textContent = exit.problem ? relay(exit.problem) : advice(exit, mayStart);
  byId("start").hidden = !mayStart;
  // A failure can come in mid-sentence, when the next space would press a focused button and wipe the explanation.
  if (!failed) byId("start").focus();
}
