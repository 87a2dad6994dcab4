import type { Api, ApiFailure } from "../../shared/api.ts";
import { showNotice } from "../notice.ts";
import { relay, say } from "../words/say.ts";

type Options<Route extends keyof Api> = { id?: string; body?: Api[Route] extends { body: infer Body } ? Body : never };

/** Calls the owner's API. What it throws has a message for a person. */
export async function call<Route extends keyof Api>(
  route: Route,
  { id = "", body }: Options<Route> = {},
): Promise<Api[Route]["reply"]> {
  const [method, path = ""] = route.split(" ");
  const response = await fetch(path.replace(":id", encodeURIComponent(id)), {
    method,
    headers: {
      authorization: `Bearer ${window.icode.connection.token}`,
      ...(body && { "content-type": "application/json" }),
    },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error(say("The server is not answering. Try again when the page is back online."));
  });
  const reply = await response.json().catch(() => undefined);
  if (response.ok) return reply;
  const message = (reply as ApiFailure | undefined)?.message;
  throw new Error(message ? relay(message) : say("The server answered with status {0}.", response.status));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function reportFailure(error: unknown): void {
  showNotice(messageOf(error));
}
