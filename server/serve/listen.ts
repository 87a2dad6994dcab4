import type { AddressInfo } from "node:net";
import type { FastifyInstance } from "fastify";
import { errorCode, IcodeError } from "../base/problem.ts";
import { badHost } from "./address.ts";

/** Starts listening and gives the address that was bound, or explains why it could not. */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<AddressInfo> {
  try {
    await app.listen({ host, port });
    return app.server.address() as AddressInfo;
  } catch (error) {
    switch (errorCode(error)) {
      case "EADDRINUSE":
        throw new IcodeError(
          "port_in_use",
          `Port ${port} is already in use on ${host}. Choose another with --port, or --port 0 for any free one.`,
        );
      case "EACCES":
        throw new IcodeError("port_denied", `You may not listen on port ${port}. Choose one above 1023 with --port.`);
      default:
        throw badHost(host, error);
    }
  }
}
