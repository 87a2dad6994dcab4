import { startServer } from "../../support/server.ts";
import { knock } from "../../support/viewer.ts";
import { END_MARKER } from "../markdown.ts";
import { settledOwner } from "../served.ts";
import { ROUND_TRIP_MS, slowLink } from "../slow-link.ts";
import { percentile } from "../stats.ts";
import { endOfReply, keyDelays, shownAt, size, startReply } from "../viewer.ts";
import type { Measure } from "./index.ts";

/** The link's own round trip is the floor for a key, and half of it for output. */
export const measure: Measure = async ({ tiny }) => {
  await using server = await startServer();
  using proxy = await slowLink(server.port, 1);
  const link = server.link.replace(`:${server.port}/`, `:${proxy.port}/`);
  const owner = await settledOwner(link);
  const request = await startReply(server, owner);
  const [delays, endedAt] = await Promise.all([keyDelays(owner, tiny ? 5 : undefined), endOfReply(owner)]);
  await owner.close();

  const again = await knock(link, { size });
  const openedAt = performance.now();
  const reattach = (await shownAt(again, (text) => text.includes(END_MARKER))) - openedAt;
  const baseline = { name: "a round trip", value: ROUND_TRIP_MS };
  return [
    {
      measure: "150 ms and 1 Mbit/s: key delay while streaming, p99, ms",
      value: percentile(delays, 99),
      baseline,
      atMost: 1.25,
    },
    {
      measure: "the same link: last delta to screen, ms",
      value: endedAt - Number(request.answeredAt),
      baseline,
      atMost: 1,
    },
    { measure: "the same link: reattach until the full screen, ms", value: reattach, baseline, atMost: 2 },
  ];
};
