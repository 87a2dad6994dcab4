import type { Person } from "../../../shared/protocol.ts";
import type { Row } from "../screen/frame.ts";
import { gap, joinFitting, span } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { served } from "../words/served.ts";

/** A row that says who else can see this screen, or none if nobody can. */
export function presenceRows(
  people: Person[],
  holder: Person | undefined,
  { width, theme: { fg, bold } }: Scene,
): Row[] {
  const guests = people.flatMap(({ id, name, role }) =>
    role === "owner"
      ? []
      : [[span(name, fg.muted), span(` ${id === holder?.id ? served.driving : served.roles[role]}`, fg.faint)]],
  );
  if (!guests.length) return [];
  const total = [span(`◉ ${served.guests(guests.length)}`, fg.accent, bold)];
  return [[gap(2), ...joinFitting([total, ...guests], span(" · ", fg.faint), width - 4)]];
}
