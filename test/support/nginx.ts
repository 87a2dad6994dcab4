import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import type { Sandbox } from "./sandbox.ts";

function findNginx(): string {
  const { NGINX, PATH = "" } = process.env;
  const places = NGINX ? [NGINX] : [...PATH.split(delimiter), "/usr/sbin"].map((folder) => join(folder, "nginx"));
  const found = places.find(existsSync);
  if (found) return found;
  throw new Error(
    "nginx was not found. Install it (on Debian: apt-get install nginx-light), or set NGINX to its path.",
  );
}

/** For a program that cannot pick its own. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Self-signed, for `dev.test` and 127.0.0.1. Gives the paths. */
export function makeCertificate(box: Sandbox, name = "tls"): { cert: string; key: string } {
  const [cert, key] = [box.path(`~/${name}.crt`), box.path(`~/${name}.key`)];
  const kind = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=dev.test".split(" ");
  const names = ["-addext", "subjectAltName=DNS:dev.test,IP:127.0.0.1"];
  execFileSync("openssl", ["req", ...kind, ...names, "-out", cert, "-keyout", key], { stdio: "pipe" });
  return { cert, key };
}

/** Runs nginx with these `server` blocks until the sandbox goes. It logs each request to `~/nginx/access.log`. */
export async function startNginx(box: Sandbox, servers: string): Promise<void> {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log access.log; ${temporary.join(" ")} ${servers} }`;
  box.writeFiles({ "~/nginx/nginx.conf": config });
  const nginx = box.spawn(["-p", box.path("~/nginx"), "-c", "nginx.conf", "-e", "stderr"], { command: [findNginx()] });
  // It writes this file once it is listening.
  const started = () => existsSync(box.path("~/nginx/nginx.pid")) || nginx.output.stderr;
  await expect.poll(started).toBe(true);
}
