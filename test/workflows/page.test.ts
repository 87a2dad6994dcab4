import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { phone, useBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { inARow } from "./support.ts";

const newVisitor = useBrowser();

test("a run is started, approved and read from a phone, by taps and the text box alone", async () => {
  await using server = await startServer({
    model: [calls("bash", { command: "echo ok > yes" }), says("All done.")],
    files: { "~/.icode/workflows/job.ts": inARow('agent("act")') },
  });
  await using visitor = await newVisitor({ ...phone, deviceScaleFactor: 1 });
  const tab = await visitor.open(server.link);
  const { page } = tab;
  const tap = async (text: string) => {
    await tab.waitFor(text);
    const { x, y } = await tab.pointAt(text);
    await page.touchscreen.tap(x, y);
  };
  await tab.waitFor("Scripted");
  for (const text of ["Workflow", "job", " Trust ", "Until its"]) await tap(text);
  await tab.waitFor("Ready");
  await page.getByLabel("Message").fill("Do it");
  await tab.button("Send").tap();
  await tap("Enter Start");

  await page.getByRole("region", { name: "Approval" }).getByText("echo ok > yes").waitFor();
  await expect.poll(() => page.title()).toMatch(/^Needs you · .*In a row/);
  await tab.button("Approve").tap();
  await tab.waitFor(/All done\..*Completed/s);
  expect(server.box.model.requests[0].userTexts).toEqual(["Do it"]);
  expect(await server.box.readFile("yes")).toBe("ok\n");
});
