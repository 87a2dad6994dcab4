import { type AddressInfo, isIP } from "node:net";
import type { FastifyInstance } from "fastify";
import { errorCode, errorText, IcodeError } from "../base/problem.ts";

/** Starts listening and gives the address that was bound, or explains why it could not. */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<AddressInfo> {
  const badHost = `Could not listen on ${host || "an empty host"}. Give --host an address or name of this machine, with no scheme or port, or leave it out to use 127.0.0.1.`;
  // An empty host would mean every interface, and anything else here would only wait for a name lookup to fail.
  if (!isIP(host) && !/^[\w.-]+$/.test(host)) throw new IcodeError("bad_host", badHost);
  try {
    await app.listen({ host, port });
    return app.server.address() as AddressInfo;
  } catch (error) {
    switch (errorCode(error)) {
      case "EADDRINUSE":
        throw new IcodeError(
          "port_in_use",
          `Port ${port} is already in use on ${host}. If that is another icode serve, open its link. Otherwise choose another port with --port, or --port 0 for any free one.`,
        );
      case "EACCES":
        throw new IcodeError("port_denied", `You may not listen on port ${port}. Choose one above 1023 with --port.`);
      default:
        throw new IcodeError("bad_host", badHost, errorText(error));
    }
  }
}
