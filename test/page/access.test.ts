import { expect, test } from "vitest";
import { token } from "../serve/rig.ts";
import { phone, useBrowser } from "../support/browser.ts";
import { relay } from "./relay.ts";
import { useScene } from "./scene.ts";

const scene = useScene(useBrowser({ light: false }));
const bare = (link: string) => link.split("#")[0];

test("it asks for a token, keeps only a good one, and puts it in no address or cookie", async () => {
  const { link, id, open, visitor, puppet, share } = await scene();
  const tab = await visitor.open(bare(link));
  const { page } = tab;
  await tab.shows("Where to find it");
  await page.keyboard.type("wrong\n");
  await tab.shows("That token was not accepted");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("wrong");
  expect(await tab.text()).not.toContain("ready");

  await page.keyboard.insertText(`  ${link} `);
  await page.keyboard.press("Enter");
  await tab.waitFor("ready");
  await page.keyboard.type("in");
  expect(await puppet.typed("in")).toBe("in");

  const address = `${new URL(".", link)}?t=${id}`;
  await page.goto(`${address}#token=wrong`);
  await tab.shows("That link’s token was not accepted");
  expect(page.url()).toBe(address);

  // Even a guest's token that comes without its link's name is kept apart.
  await page.goto(`${address}${new URL(share("drive").link).hash}`);
  await tab.shows("Driver");
  await page.goto(`${address}&link=unknown`);
  await tab.shows("This link is incomplete");
  await (await open(address)).button("Share").waitFor();
  expect(visitor.requests.filter((url) => url.includes(token))).toEqual([]);
  expect(await visitor.context.cookies()).toEqual([]);
});

test("a link opened over the form signs in, even where storage is blocked", async () => {
  const { link, visitor } = await scene();
  await visitor.context.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Denied", "SecurityError");
      },
    }),
  );
  const tab = await visitor.open(bare(link));
  await tab.shows("Enter your access token");
  await tab.page.goto(link);
  await tab.waitFor("ready");
  expect(await tab.page.locator("#sign-in").isVisible()).toBe(false);
});

test("a refused socket is explained, and not tried again", async () => {
  const { link, visitor } = await scene();
  await visitor.context.routeWebSocket(/socket/, (socket) => socket.close());
  // As behind a proxy that changes the Host header.
  await visitor.context.route("**/api/access", async (route) => {
    const headers = { ...route.request().headers(), origin: "http://127.0.0.1:1" };
    await route.fulfill({ response: await route.fetch({ headers }) });
  });
  const tab = await visitor.open(link);
  await tab.shows("Cannot connect");
  expect(await tab.page.locator("#stopped").innerText()).toContain("a page at another address");
  expect(await tab.page.locator("#offline").isVisible()).toBe(false);
});

test("under a path prefix, two small requests make the first screen, and the rest moves nothing", async () => {
  const { link, visitor, puppet } = await scene(phone);
  using proxy = await relay(link, "/x");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await visitor.context.route("**/assets/*", async (route) => {
    // Signing in does not wait for xterm.js, nor the screen for anything else.
    await (route.request().url().includes("/main-") ? puppet.until(({ size }) => size?.cols !== 100) : released);
    await route.continue();
  });
  const tab = await visitor.open(proxy.link);
  await tab.waitFor("ready");
  const sizes = await tab.page.evaluate(() =>
    performance.getEntries().flatMap((entry) => (entry instanceof PerformanceResourceTiming ? entry.transferSize : [])),
  );
  expect(sizes).toHaveLength(2);
  expect(Math.min(...sizes)).toBeGreaterThan(1000);
  expect(sizes[0] + sizes[1]).toBeLessThan(115_000);

  const frame = () => tab.page.locator("#frame").boundingBox();
  const before = await frame();
  release();
  await tab.button("Share").tap();
  await tab.shows("Create link");
  expect(await frame()).toEqual(before);

  const devtools = await visitor.context.newCDPSession(tab.page);
  const { manifest, errors } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect(manifest.startUrl).toBe(new URL(".", proxy.link).href);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  expect(visitor.requests.filter((url) => !new URL(url).pathname.startsWith("/x/"))).toEqual([]);
});
