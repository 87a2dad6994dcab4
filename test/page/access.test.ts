import { expect, test } from "vitest";
import { token } from "../serve/rig.ts";
import { patiently } from "../support/browser.ts";
import { relay } from "./relay.ts";
import { useScene } from "./scene.ts";

const scene = useScene();
const bare = (link: string) => link.split("#")[0];

test("the token leaves the address, is in no request or cookie, and outlasts a wrong link", async () => {
  const { link, open, visitor } = await scene();
  const tab = await open();
  expect(tab.page.url()).toBe(bare(link));

  await tab.page.goto(`${bare(link)}#token=wrong`);
  await tab.shows("That link’s token was not accepted");
  expect(tab.page.url()).toBe(bare(link));
  await open(`${bare(link)}#token=wrong`);
  await open(bare(link));
  expect(visitor.requests.filter((url) => url.includes(token))).toEqual([]);
  expect(await visitor.context.cookies()).toEqual([]);
});

test("without a token it asks, refuses a wrong one, and takes a whole link", async () => {
  const { link, visitor, puppet } = await scene();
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
  expect(await tab.page.locator("#stopped").innerText()).toContain("A proxy must pass on the Host header");
  expect(await tab.page.locator("#offline").isVisible()).toBe(false);
});

test("the title shows the session and its state, as text", async () => {
  const { open, puppet } = await scene();
  const { page } = await open();
  const title = "<img src=x onerror=alert(1)>";
  puppet.do({ up: { type: "status", title, cwd: "/srv/shop", state: "needs_you" } });
  await expect.poll(() => page.title(), patiently).toBe(`Needs you · ${title} · icode`);
  puppet.do({ up: { type: "status", title: "", cwd: "/srv/shop", state: "idle" } });
  await expect.poll(() => page.title(), patiently).toBe("shop · icode");
});

test("it works under a path prefix", async () => {
  const { link, open, visitor } = await scene();
  using proxy = await relay(link, "/x");
  await open(proxy.link);
  expect(visitor.requests.filter((url) => !new URL(url).pathname.startsWith("/x/"))).toEqual([]);
});

test("the first screen takes two small requests, and signing in does not wait for the second", async () => {
  const { link, visitor, puppet } = await scene();
  await visitor.context.route("**/assets/*", async (route) => {
    await puppet.until(({ size }) => size?.cols !== 100);
    await route.continue();
  });
  const tab = await visitor.open(link);
  await tab.waitFor("ready");
  const sizes = await tab.page.evaluate(() =>
    performance.getEntries().flatMap((entry) => (entry instanceof PerformanceResourceTiming ? entry.transferSize : [])),
  );
  expect(sizes).toHaveLength(2);
  expect(Math.min(...sizes)).toBeGreaterThan(1000);
  expect(sizes[0] + sizes[1]).toBeLessThan(115_000);
});
