import type { Connection } from "../first/connection.ts";
import { say } from "../words/say.ts";
import { box, button, element, fill } from "./element.ts";
import type { State } from "./state.ts";

/** A finger already on its way to the screen must not answer a question that has only just appeared. */
const ARM_MS = 500;

/** Buttons of a finger's size for the question that is open. */
export function approvalButtons(connection: Connection, state: State): HTMLElement {
  const root = element("section", { className: "approval", ariaLabel: say("Approval"), hidden: true });
  let shown: string | undefined;
  state.watch(() => {
    const { approval } = state;
    if (approval?.id === shown) return;
    shown = approval?.id;
    root.hidden = !approval;
    if (!approval) return fill(root);
    const answer = (approved: boolean): void => {
      connection.send({ type: "answer", approvalId: approval.id, approved });
      state.pickUp();
    };
    const buttons = element(
      "fieldset",
      { disabled: true },
      button("plain", () => answer(false), say("Decline")),
      button("", () => answer(true), say("Approve")),
    );
    setTimeout(() => buttons.removeAttribute("disabled"), ARM_MS);
    fill(root, box("words", element("h2", {}, approval.question), element("code", {}, approval.subject)), buttons);
  });
  return root;
}
