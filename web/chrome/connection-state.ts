import type { Status } from "../../shared/protocol.ts";
import { showText } from "../dom.ts";
import type { Connection } from "../first/connection.ts";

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
        showText("offline", event.reason ? `${event.reason} Reconnecting…` : "Offline. Reconnecting…");
        break;
      case "rejected":
      case "accepted":
        if (event.type === "rejected") status = undefined;
        offline = false;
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
