import { LINK_PARAMETERS } from "./protocol.ts";

/** `page` ends in a slash. Ids and tokens hold only characters that are safe in an address. */
export function linkTo(page: string, to: { terminal?: string; share?: string; token?: string }): string {
  const query = (["terminal", "share"] as const).flatMap((key) =>
    to[key] ? `${LINK_PARAMETERS[key]}=${to[key]}` : [],
  );
  return `${page}${query.length ? `?${query.join("&")}` : ""}${to.token ? `#token=${to.token}` : ""}`;
}
