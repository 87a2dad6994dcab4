import type { GuestRole } from "../../../shared/protocol.ts";
import { count } from "./count.ts";

export const served = {
  guests: (amount: number): string => count(amount, "guest"),
  roles: { view: "watching", suggest: "suggesting", drive: "can type" } satisfies Record<GuestRole, string>,
  driving: "has the keyboard",
  suggests: (name: string): string => `${name} suggests`,
  accept: "Accept",
  acceptDetail: "Send it to the agent, in their name",
  edit: "Edit",
  editDetail: "Put it in the input",
  dismiss: "Dismiss",
  notResumed: (why: string, id: string): string =>
    `This terminal's session did not open, so this is a new one. ${why} To try again: icode -s ${id}`,
};
