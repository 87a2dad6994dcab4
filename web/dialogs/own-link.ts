import { linkTo } from "../../shared/links.ts";
import type { TerminalInfo } from "../../shared/protocol.ts";
import { call, reportFailure } from "../chrome/api.ts";
import { showDialog } from "../chrome/dialog.ts";
import { box, button, element } from "../chrome/element.ts";
import { say } from "../words/say.ts";
import { outOfReach, qrCode } from "./pieces.ts";

const TITLE = say("Open on your phone");

/** The code holds the owner's token, so it is not drawn until asked for a second time. */
function coveredCode(page: string, terminal: string): HTMLElement {
  const reveal = (): void =>
    place.replaceChildren(qrCode(linkTo(page, { terminal, token: window.icode.connection.token })));
  const place = box("own-code", button("", reveal, say("Show the code")));
  return place;
}

export function showOwnLink({ id }: TerminalInfo): void {
  call("GET api/status").then(({ reach }) => {
    if (reach.url === undefined) return showDialog(TITLE, outOfReach(reach));
    const warning = say("Whoever scans this code is signed in as you, with your shell. Check who can see your screen.");
    return showDialog(TITLE, element("p", {}, warning), coveredCode(reach.url, id));
  }, reportFailure);
}
