import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request as forward, type RequestListener, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { profileFor, type Sandbox } from "../support/sandbox.ts";

export const pointAt = (box: Sandbox, url: string, more = {}) =>
  box.writeFiles({ "~/.icode/models/scripted.yaml": profileFor(url, "chat_completions", more) });

export async function listen(box: Sandbox, server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const relayTo =
  (url: string): RequestListener =>
  (incoming, response) => {
    const target = url + new URL(incoming.url ?? "", url).pathname;
    incoming.pipe(forward(target, { method: "POST" }, (answer) => answer.pipe(response)));
  };

/** Its key and certificate are left in `~/private.pem`. */
export function selfSigned(box: Sandbox): Server {
  const options =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  const pem = execFileSync("sh", ["-c", `openssl ${options} -keyout /dev/stdout 2>/dev/null | cat`]);
  box.writeFiles({ "~/private.pem": pem });
  return createTlsServer({ key: pem, cert: pem }, relayTo(box.model.url));
}
