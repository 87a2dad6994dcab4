import type { Status } from "../../shared/protocol.ts";
import { showText } from "../dom.ts";
import type { Connection } from "../first/connection.ts";
import { showNotice } from "./notice.ts";

const STATES: Record<Status["state"], string> = {
  idle: "",
  working: "Working",
  needs_you: "Needs you",
  failed: "Failed",
};

/** Keeps the tab's title and the offline sign up to date. */
export function showConnection(connection: Connection): void {
  let status: Status | undefined;
  let offline = false;
  let reason: string | undefined;
  let exited = false;

  connection.listen((event) => {
    switch (event.type) {
      case "status":
        status = event;
        break;
      case "exited":
      case "started":
        exited = event.type === "exited";
        break;
      case "offline":
        offline = true;
        // This one must outlast the moment that reconnecting takes. Others stay for as long as the page is offline.
        if (event.refusal?.reason === "late") showNotice(event.refusal.message);
        else reason = event.refusal?.message ?? reason;
        showText("offline", reason ?? "Offline. Reconnecting…");
        break;
      case "rejected":
      case "accepted":
        if (event.type === "rejected") status = undefined;
        offline = false;
        reason = undefined;
        showText("offline", undefined);
        break;
      case "connecting":
        exited = false;
        break;
      default:
        return;
    }
    const state = offline ? "Offline" : exited ? "Exited" : status && STATES[status.state];
    const name = status?.title || status?.cwd.split(/[\\/]/).at(-1);
    document.title = [state, name, "icode"].filter(Boolean).join(" · ");
  });
}
