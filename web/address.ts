import { linkTo } from "../shared/links.ts";
import { LINK_PARAMETERS } from "../shared/protocol.ts";

export interface Address {
  terminal?: string;
  /** Set on a guest's link. */
  share?: string;
}

export function addressOf(link: string = location.href): Address {
  const query = new URL(link).searchParams;
  const part = (name: string): string | undefined => query.get(name)?.replace(/[^\w-]/g, "") || undefined;
  return { terminal: part(LINK_PARAMETERS.terminal), share: part(LINK_PARAMETERS.share) };
}

export function hrefOf(address: Address): string {
  return linkTo(new URL(".", location.href).href, address);
}
