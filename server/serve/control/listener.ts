import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { FastifyInstance } from "fastify";
import { errorText, IcodeError } from "../../base/problem.ts";
import { FACTS_PATH, type Facts } from "./facts.ts";
import { controlPath, withControlPath } from "./socket-path.ts";

/**
 * Serves `app` on a Unix socket in the private state folder as well. No other user can listen there, as they could on
 * the port, and TLS is not in the way. The function returned hides it; open connections last until the process ends.
 */
export async function listenForCommands(folder: string, app: FastifyInstance, facts: () => Facts): Promise<() => void> {
  const hide = (): void => rmSync(controlPath(folder), { force: true });
  const server = createServer((request, response) => {
    if (request.url === FACTS_PATH) response.end(JSON.stringify(facts()));
    else app.routing(request, response);
  });
  server.on("upgrade", (...parts) => app.server.emit("upgrade", ...parts));
  try {
    // One may be left from a server that was killed.
    hide();
    withControlPath(folder, (path) => server.listen(path));
    await once(server, "listening");
  } catch (error) {
    const message = `Could not make a socket in ${folder}. Set ICODE_HOME to a folder on a local disk.`;
    throw new IcodeError("no_control_socket", message, errorText(error));
  }
  return hide;
}
