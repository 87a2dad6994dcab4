import type { CallOptions, Send, Wire } from "./wire.ts";

export interface Address {
  path: string;
  headers: Record<string, string>;
}

/** Each wire's latest, with the headers that it was made from. */
const latest = new WeakMap<Wire, { from: string; address: Address }>();

/**
 * The path and headers with which the SDK would send a request. They do not depend on its body, so the SDK is asked again
 * only when `headers` change. The transport does the sending, since the SDK would drop the cause of a failure.
 */
export async function addressOf(wire: Wire, headers: CallOptions["headers"]): Promise<Address> {
  const from = JSON.stringify(headers);
  const known = latest.get(wire);
  if (known?.from === from) return known.address;
  const address: Address = { path: "", headers: {} };
  const send: Send = async (url, sdkHeaders) => {
    address.path = new URL(url).pathname;
    address.headers = Object.fromEntries(sdkHeaders);
    // As much of a `Response` as the SDKs use. Node's own would load a second copy of undici.
    return { ok: true, status: 200, headers: new Headers() } as unknown as Response;
  };
  await wire.create({ body: Buffer.from("{}"), headers, fetchOptions: { redirect: "manual", send } });
  latest.set(wire, { from, address });
  return address;
}
