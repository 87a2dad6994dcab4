import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { phone, useBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { relay } from "./relay.ts";
import { useScene } from "./scene.ts";

const newVisitor = useBrowser();
const scene = useScene(newVisitor);

test("the key bar, swipes, the text size and the on-screen keyboard", async () => {
  const { open, puppet, visitor } = await scene(phone);
  const tab = await open();
  const { page } = tab;
  const fontSize = () => page.evaluate<number>("icode.terminal.options.fontSize");
  const { cols, rows } = await tab.size();
  const usual = await fontSize();
  expect(cols).toBeGreaterThanOrEqual(48);
  expect(usual).toBeGreaterThanOrEqual(12);

  for (const key of ["Esc", "Tab", "Up", "Ctrl", "Left", "Enter", "F2", "Ctrl"]) await tab.button(key).tap();
  await page.keyboard.type("rr");
  await page.getByLabel("Message").tap();
  await tab.button("Ctrl").tap();
  await page.keyboard.type("d");
  expect(await puppet.typed("\x04")).toBe("\x1b\t\x1b[A\x1b[1;5D\r\x1bOQ\x12r\x04");
  expect(await page.getByLabel("Message").inputValue()).toBe("");

  const { x, y } = await tab.pointAt("ady");
  await page.touchscreen.tap(x, y);
  await puppet.typed("\x1b[<0;3;1m");
  const devtools = await visitor.context.newCDPSession(page);
  const start = Date.now() / 1000;
  for (const [step, type] of (["touchStart", "touchMove", "touchMove", "touchMove", "touchEnd"] as const).entries()) {
    const touchPoints = type === "touchEnd" ? [] : [{ x: 200, y: 200 + 30 * step }];
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + step * 0.016 });
  }
  // The finger crossed six rows. The rest is momentum.
  await puppet.until(({ input }) => /m(\x1b\[<72;\d+;\d+M){15,}$/.test(input));

  // As on iOS, where the keyboard shrinks only the visual viewport.
  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 400 });
    visualViewport?.dispatchEvent(new Event("resize"));
  });
  await expect.poll(async () => (await tab.size()).rows).toBeLessThan(rows);
  const [grid, dock] = [await tab.box(), await page.locator("#dock").boundingBox()];
  expect(grid.y + grid.height).toBeLessThanOrEqual(dock?.y ?? 0);
  expect((dock?.y ?? 0) + (dock?.height ?? 0)).toBe(400);

  await tab.menu("Larger text");
  await puppet.until(({ size }) => (size?.cols ?? cols) < cols);
  await page.reload();
  await tab.waitFor("ready");
  expect(await fontSize()).toBeGreaterThan(usual + 1);
});

test("a message is kept until the agent has it", async () => {
  const { link, open, puppet, hears } = await scene(phone);
  using network = await relay(link);
  const tab = await open(network.link);
  const { page } = tab;
  puppet.do({ deaf: true });
  const field = page.getByLabel("Message");
  const text = "Fix it\nthen 测试 ✅";
  await field.fill(text);
  await page.reload();
  expect(await field.inputValue()).toBe(text);

  await tab.button("Send").tap();
  const refused = await hears("compose");
  expect(await field.inputValue()).toBe(text);
  puppet.do({ up: { type: "receipt", id: refused.id, problem: "No model is set up." } });
  await tab.shows("No model is set up.");
  await tab.button("Send").tap();
  await hears("compose");
  network.cut();
  await tab.shows("The connection was lost on the way");
  network.mend();
  await tab.live();
  await tab.button("Send").tap();
  const taken = await hears("compose");
  expect(taken.text).toBe(text);
  await field.fill(`${text}And next`);
  puppet.do({ up: { type: "receipt", id: taken.id } });
  await expect.poll(() => field.inputValue()).toBe("And next");
});

test("a whole task from a phone: attach, send, decline and approve", async () => {
  const run = (command: string) => calls("bash", { command, reason: "to check" });
  await using server = await startServer({ model: [run("echo '<b>' > no"), run("echo ok > yes"), says("All done.")] });
  await using visitor = await newVisitor({ ...phone, deviceScaleFactor: 1 });
  const tab = await visitor.open(server.link);
  const { page } = tab;
  await tab.waitFor("Scripted");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), tab.button("Attach a file").tap()]);
  await chooser.setFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("words") });
  await tab.shows("Attached notes.txt");
  await page.getByLabel("Message").fill("Read this");
  await tab.button("Send").tap();

  const question = page.getByRole("region", { name: "Approval" });
  // Answering takes the size back from the owner's other window.
  const narrow = await tab.size();
  (await server.attach({ size: { cols: 150, rows: 40 } })).send({ type: "hold" });
  await expect.poll(() => tab.size()).not.toEqual(narrow);
  await question.getByText("echo '<b>' > no").waitFor();
  await tab.button("Decline").tap();
  await expect.poll(async () => (await tab.size()).cols).toBe(narrow.cols);
  await question.getByText("echo ok > yes").waitFor();
  await tab.button("Approve").tap();
  await tab.waitFor("All done.");
  await question.waitFor({ state: "detached" });
  expect(JSON.stringify(server.box.model.requests[0]?.body)).toMatch(/Read this.*notes\.txt|notes\.txt.*Read this/);
  expect(await server.box.readFile("yes")).toBe("ok\n");
  await expect(server.box.readFile("no")).rejects.toThrow();
});
