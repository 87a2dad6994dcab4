import { encode } from "uqr";
import { expect, test } from "vitest";
import { type Step, says } from "../model/index.ts";
import { cellsOf, type Tab, useBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { useScene } from "./scene.ts";

const newVisitor = useBrowser();
const scene = useScene(newVisitor);

/** Whether the code on the page holds exactly `link`. */
async function codeHolds(tab: Tab, link: string) {
  const squares = await tab.page.getByRole("img", { name: "QR code" }).locator("path").getAttribute("d");
  const wanted = encode(link, { border: 3 }).data.flatMap((row, y) =>
    row.flatMap((dark, x) => (dark ? `${x} ${y}` : [])),
  );
  expect(squares?.match(/\d+ \d+/g)).toEqual(wanted);
}

test("the owner shares a streaming terminal with a viewer, a suggester and a driver, and takes it back", async () => {
  let finish = () => {};
  const streams: Step = async (reply) => {
    reply.text("The **first** half, ");
    await new Promise<void>((resolve) => (finish = resolve));
    reply.text("and the `second` ✅");
    reply.end();
  };
  await using server = await startServer({ model: [streams, says("Agreed.")] });
  await using ours = await newVisitor({ permissions: ["clipboard-read", "clipboard-write"] });
  await using theirs = await newVisitor();
  const owner = await ours.open(server.link);
  const { page } = owner;
  await owner.waitFor("Scripted");
  await page.keyboard.type("Begin\n");
  await owner.waitFor("first half");

  await owner.button("Share").click();
  await owner.shows("Other devices cannot reach this server");
  for (const command of (await server.api("GET api/status")).body.reach.commands) await owner.shows(command);
  const links: string[] = [];
  for (const role of ["View", "Suggest", "Drive"]) {
    await page.getByRole("radio", { name: role }).check();
    expect(await page.getByText("A driver has your shell").isVisible()).toBe(role === "Drive");
    if (role === "View") await page.getByLabel("Expires in").selectOption("7 days");
    await owner.button("Create link").click();
    await owner.button("Copy link").click();
    await owner.shows("Copied");
    links.push(await page.evaluate(() => navigator.clipboard.readText()));
    await owner.button("New link").click();
  }
  await page.keyboard.press("Escape");
  const hours = (await server.api("GET api/shares")).body.map((s) => Math.round((s.expiresMs - s.createdMs) / 3.6e6));
  expect(hours).toEqual([7 * 24, 24, 1]);

  // The owner tries the viewer's link in their own browser. The other two links share a browser as well.
  const guests = await Promise.all(links.map((link, index) => (index ? theirs : ours).open(link)));
  const [viewer, suggester, driver] = guests;
  for (const [index, role] of ["Viewer", "Suggester", "Driver"].entries()) {
    await guests[index].waitFor("first half");
    await guests[index].shows(role);
    await guests[index].shows(/^until /);
    expect(await guests[index].page.getByRole("navigation").count()).toBe(0);
    expect(await guests[index].button("Share").count()).toBe(0);
  }
  finish();
  await viewer.waitFor("second ✅");
  await viewer.page.keyboard.type("x");
  await viewer.shows("does not let you type");

  await suggester.button("Set your name").click();
  await suggester.page.locator("input:focus").waitFor();
  await suggester.page.keyboard.type("<i>Sam</i>\n");
  // It is said for only a moment after each key.
  const isSeenTyping = async () => {
    await suggester.page.getByLabel("Message").fill("Add tests");
    return page.getByText("<i>Sam</i> is typing").first().isVisible();
  };
  await expect.poll(isSeenTyping).toBe(true);
  await suggester.page.keyboard.press("Enter");
  await suggester.shows("Waiting for the owner");
  await owner.waitFor("Add tests");

  await driver.page.keyboard.type("zz");
  await owner.waitFor("zz");
  await owner.button("4 people here").click();
  await owner.shows(/Driver · has the keyboard/);
  await page.keyboard.press("Escape");
  await owner.button("Take the keyboard").click();
  await owner.button("Take the keyboard").waitFor({ state: "detached" });

  const reference = await server.attach();
  for (const tab of [owner, ...guests]) {
    const differences = async () => {
      const truth = cellsOf(reference.screen.xterm);
      return (await tab.cells()).filter((row, y) => row !== truth[y]);
    };
    await expect.poll(differences).toEqual([]);
  }

  await owner.button("Share").click();
  await page.getByRole("listitem").filter({ hasText: "Driver" }).getByRole("button", { name: "Revoke" }).click();
  await driver.shows("This link was revoked");
  await owner.button("Rotate token").click();
  await expect.poll(async () => (await server.api("GET api/status")).status).toBe(401);
  await owner.live();
  await page.reload();
  await owner.waitFor("second ✅");
  await viewer.page.reload();
  await viewer.shows("Viewer");
});

test("a guest sees nothing of a private screen, learns what became of suggestions, and is not let back in", async () => {
  const { puppet, share, revoke, visitor, hears } = await scene();
  puppet.show("first", "shared words");
  const link = share("suggest");
  await visitor.context.clock.install();
  const guest = await visitor.open(link.link);
  const { page } = guest;
  await guest.waitFor("shared words");

  for (const [index, outcome] of (["accepted", "dismissed"] as const).entries()) {
    await page.getByLabel("Message").fill(`<u>idea ${index}</u>`);
    await page.keyboard.press("Enter");
    const { id, from, text } = await hears("suggest");
    puppet.do({ up: { type: "suggestion", id, outcome, from } });
    await page.getByRole("listitem").filter({ hasText: text }).getByText(outcome).waitFor();
  }

  puppet.show("second", "private words");
  await guest.shows("The owner is on a private screen");
  await expect.poll(async () => (await guest.text()).trim()).toBe("");
  puppet.show("first", "shared again");
  await guest.waitFor("shared again");
  expect(await page.getByText("private screen").isVisible()).toBe(false);

  revoke(link.id);
  await guest.shows("This link was revoked");
  const asked = visitor.requests.length;
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await page.clock.runFor(60_000);
  expect((await guest.text()).trim()).toBe("");
  expect(visitor.requests).toHaveLength(asked);

  await page.goto(share("view", { seconds: 1 }).link);
  await guest.shows("This link has expired");
});

test("where the server can be reached, links have a QR code, and the owner's own is drawn only on request", async () => {
  const { open, id, link, puppet } = await scene();
  puppet.status();
  const tab = await open();
  const url = new URL(".", link).href;
  await tab.menu("Open on your phone");
  await tab.shows("signed in as you");
  expect(await tab.page.locator(".qr").count()).toBe(0);
  await tab.button("Show the code").click();
  await codeHolds(tab, `${url}?t=${id}${new URL(link).hash}`);
  await tab.button("Close").click();
  await tab.page.locator(".qr").waitFor({ state: "detached" });

  await tab.button("Share").click();
  await tab.button("Create link").click();
  const made = await tab.page.getByRole("textbox", { name: "Link" }).inputValue();
  expect(made.startsWith(`${url}?t=${id}&link=`)).toBe(true);
  await codeHolds(tab, made);
});
