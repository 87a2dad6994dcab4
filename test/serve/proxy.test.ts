import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCertificate } from "../../server/serve/certificate.ts";
import { says } from "../model/index.ts";
import { useBrowser } from "../support/browser.ts";
import { freePort, makeCertificate, startNginx } from "../support/nginx.ts";
import { repository, sandbox } from "../support/sandbox.ts";
import { linkIn, Server } from "../support/server.ts";
import { launch } from "../support/terminal.ts";
import { attach } from "../support/viewer.ts";

const visit = useBrowser({
  args: ["--host-resolver-rules=MAP dev.test 127.0.0.1", "--no-proxy-server", "--ignore-certificate-errors"],
});

test("the manual's nginx recipe works in a browser, and so does a proxy that strips the prefix and hides Host", async () => {
  await using box = await sandbox({ model: [says("Heard through the proxy.")] });
  const { cert, key } = makeCertificate(box);
  const [port, strippingPort] = [await freePort(), await freePort()];
  const origin = `https://dev.test:${port}`;
  const server = new Server(box, { args: ["--public-url", `${origin}/icode`] });
  await server.start();
  expect(server.url).toBe(`${origin}/icode/`);

  const manual = readFileSync(join(repository, "docs/remote.md"), "utf8");
  const recipe = (at: number) =>
    String(/```nginx\n(.*?)```/s.exec(manual)?.[1])
      .replace("listen 443", `listen 127.0.0.1:${at}`)
      .replace(/\S+fullchain.pem/, cert)
      .replace(/\S+privkey.pem/, key)
      .replace("7777", String(server.port));
  const stripping = recipe(strippingPort)
    .replace(`${server.port};`, `${server.port}/;`)
    .replace(/proxy_set_header Host.*/, "");
  await startNginx(box, recipe(port) + stripping);

  await using owner = await visit({ ignoreHTTPSErrors: true });
  const tab = await owner.open(server.link.replace("/icode/", "/icode"));
  await tab.waitFor(/\S/);
  await tab.page.keyboard.type("hello\n");
  await tab.waitFor("Heard through the proxy.");

  const shared = await box.run(["serve", "share"]);
  const guestLink = linkIn(shared.stdout);
  expect(guestLink.startsWith(`${origin}/icode/?t=`)).toBe(true);
  expect(shared.stderr).not.toContain("Only this machine");
  const stripped = guestLink.replace(origin, `https://127.0.0.1:${strippingPort}`);
  const ca = readFileSync(cert);
  await (await attach(stripped, { ca, origin })).screen.waitFor("Heard through the proxy.");
  await expect(attach(stripped, { ca, origin: "https://dev.test" })).rejects.toThrow("403");

  const direct = `http://127.0.0.1:${server.port}`;
  const bare = await fetch(`${direct}/icode?t=1`, { redirect: "manual" });
  expect(bare.headers.get("location")).toBe("/icode/?t=1");
  for (const path of ["/", "/icode/", "/healthz", "/icode/healthz"])
    expect((await fetch(direct + path)).status).toBe(200);

  await attach(`${direct}/#token=${server.token}`, { headers: { "x-forwarded-for": "192.0.2.1, 192.0.2.7" } });
  const logs = (await box.readFile("~/nginx/access.log")) + (await box.readFile("~/.icode/serve/audit.jsonl"));
  expect(logs).toMatch(/GET \/icode\/.*"address":"192.0.2.7"/s);
  for (const link of [server.link, guestLink]) expect(logs).not.toContain(link.split("#token=")[1]);
});

test("the server's own TLS answers to the certificate's name, and is no obstacle to the commands", async () => {
  await using box = await sandbox();
  const { cert, key } = makeCertificate(box);
  const server = new Server(box, { args: ["--tls-cert", "../home/tls.crt", "--tls-key", key] });
  await server.start();
  expect(server.link).toMatch(/^https:\/\/127\.0\.0\.1:/);
  const ca = readFileSync(cert);
  await server.attach({ ca, headers: { host: "dev.test", origin: "https://dev.test" } });
  expect((await box.run(["serve", "url"])).stdout).toBe(`${server.link}\n`);

  const wary = await launch({ box, args: ["attach", server.link], cols: 200 });
  expect(await wary.exited).toMatchObject({ code: 1 });
  expect(wary.screen.text()).toContain("NODE_EXTRA_CA_CERTS");
  const trusting = await launch({ box, args: ["attach", server.link], env: { NODE_EXTRA_CA_CERTS: cert } });
  await trusting.screen.waitFor("Attached");
});

test("certificate files are read as people save them, and wrong ones are explained", async () => {
  await using box = await sandbox();
  const [{ cert, key }, other] = [makeCertificate(box), makeCertificate(box, "other")];
  const pem = readFileSync(cert, "utf8");
  box.writeFiles({ saved: `\ufeff${pem.replaceAll("\n", "  \r\n\r\n")}`, cut: pem.slice(0, 200) });
  expect(loadCertificate(box.path("saved"), key).name).toBe("dev.test");
  expect(() => loadCertificate(cert, other.key)).toThrow("is not the key of");
  expect(() => loadCertificate(key, cert)).toThrow("holds no certificate");
  expect(() => loadCertificate(box.path("cut"), key)).toThrow("whole PEM files");
  expect(() => loadCertificate(cert, box.path("missing"))).toThrow("--tls-key: it does not exist");
});
