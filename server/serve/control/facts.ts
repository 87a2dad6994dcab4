import type { ServerStatus } from "../../../shared/api.ts";
import { linkTo } from "../../../shared/links.ts";
import type { Address } from "../address.ts";

/** The one address that only the control socket has. It needs no token: getting into the folder is the proof. */
export const FACTS_PATH = "/control/v1";

/** What a running server tells its owner's commands. */
export interface Facts extends ServerStatus {
  address: Address;
  /** The page's address for the owner. */
  page: string;
  token: string;
}

/** The first terminal needs no naming. */
export function ownerLink(
  { page, token, terminals }: Pick<Facts, "page" | "terminals"> & { token?: string },
  terminal?: string,
): string {
  return linkTo(page, { terminal: terminal === terminals[0]?.id ? undefined : terminal, token });
}
