import { showText } from "../dom.ts";
import { showNotice } from "../notice.ts";
import { say } from "../words/say.ts";
import type { Connection } from "./connection.ts";

/** Keeps the offline sign up to date. */
export function showOffline(connection: Connection): void {
  let reason: string | undefined;
  connection.listen((event) => {
    if (event.type === "offline") {
      // This one must outlast the moment that reconnecting takes. Others stay for as long as the page is offline.
      if (event.refusal?.reason === "late") showNotice(event.refusal.message);
      else reason = event.refusal?.message ?? reason;
      showText("offline", reason ?? say("Offline. Reconnecting…"));
    } else if (event.type === "welcome" || event.type === "rejected") {
      reason = undefined;
      showText("offline", undefined);
    }
  });
}
