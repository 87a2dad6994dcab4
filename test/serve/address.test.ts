import { expect, test } from "vitest";
import { basePath, lifetimeSeconds, publicUrl } from "../../server/cli/serve-values.ts";
import { type AddressFlags, ownerPage, resolveAddress } from "../../server/serve/address.ts";
import { type Announcement, banner } from "../../server/serve/banner.ts";
import { findReach } from "../../server/serve/reach.ts";
import { sandbox } from "../support/sandbox.ts";

const tls = { tlsCert: "/my certs/c.pem", tlsKey: "/k.pem" };

async function print(flags: AddressFlags, overSsh = false) {
  const address = await resolveAddress(flags);
  const terminal = { id: "a", cwd: "/a\x1b[2J" };
  const facts = { address, page: ownerPage(address), reach: findReach(address, {}), terminals: [terminal], token: "T" };
  return banner({ facts, terminal, how: "serving", link: true } as Announcement, { overSsh, colour: false });
}

test("the banner gives the right link, warns of plain HTTP and names the tunnel", async () => {
  expect(await print({ host: "192.0.2.1", allowInsecure: true })).toMatch(/http:\/\/192.0.2.1:7777\/#.*plain HTTP/s);
  expect(await print({ host: "0.0.0.0", ...tls })).toContain("https://127.0.0.1:7777/#token=T");
  expect(await print({ host: "::", publicUrl: "https://box.test/x/" })).toContain("https://box.test/x/#token=T");
  expect(await print({ host: "::1", basePath: "/x" })).toContain("http://[::1]:7777/x/#token=T");
  expect(await print({})).not.toMatch(/plain HTTP|ssh|\x1b/);
  expect(await print({}, true)).toContain("ssh -N -L 7777:127.0.0.1:7777");
  await expect(print({ host: "::" })).rejects.toThrow("Plain HTTP");
});

test("a server that others cannot reach gives commands that keep its port, path and certificate", async () => {
  await using box = await sandbox({ files: { tailscale: "" } });
  const reach = async (flags: AddressFlags, PATH = "") => findReach(await resolveAddress(flags), { PATH });
  expect(await reach({ port: 81, basePath: "/x" }, box.project)).toMatchObject({
    commands: [
      expect.stringMatching(/^tailscale serve --bg 81 && icode serve --restart/),
      "icode serve --restart --detach --port 81 --base-path /x --host 0.0.0.0 --allow-insecure",
      expect.stringMatching(/^ssh -N -L 81:127.0.0.1:81 /),
    ],
  });
  expect(JSON.stringify(await reach(tls))).toContain("--host 0.0.0.0 --tls-cert '/my certs/c.pem' --tls-key /k.pem");
  expect((await reach({ publicUrl: "https://localhost:8443/" })).url).toBeUndefined();
  expect(await reach({ publicUrl: "https://box.test/" })).toEqual({ url: "https://box.test/" });
  expect(findReach(await resolveAddress({ host: "::", ...tls }), {}, "box.test")).toEqual({
    url: "https://box.test:7777/",
  });
});

test("values are read as people write them", () => {
  expect(["x", "/x/", " /x ", "//x"].map(basePath)).toEqual(["/x", "/x", "/x", "/x"]);
  expect(basePath("/")).toBe("");
  expect(publicUrl("HTTPS://Box.Test:443/a/b")).toBe("https://box.test/a/b/");
  expect(["30s", "10M", "1.5h", "7d"].map(lifetimeSeconds)).toEqual([30, 600, 5400, 604_800]);
  for (const bad of ["0s", "-1h", "366d", "1w", "h"]) expect(() => lifetimeSeconds(bad)).toThrow("from 1s to 365d");
  for (const bad of ["/api", "/a b", "/a?b"]) expect(() => basePath(bad)).toThrow("/icode");
  for (const bad of ["ftp://a", "https://u:p@a", "https://a/#token=x"]) expect(() => publicUrl(bad)).toThrow("no more");
});
