import type { Browser, Page } from "playwright-core";
import { launchChromium } from "../../support/chromium.ts";
import { Server } from "../../support/server.ts";
import { sum } from "../stats.ts";
import type { Reading } from "./gauge.ts";
import { streamed } from "./replies.ts";
import { PATIENCE_MS, type Scene } from "./stage.ts";
import { chinese, code } from "./texts.ts";

/** The CPU time of each task on the page's main thread, from Chromium's own trace. */
async function traced(browser: Browser, page: Page, work: () => Promise<unknown>): Promise<Reading> {
  await browser.startTracing(page, { categories: ["toplevel"] });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const threads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid);
  const tasks = traceEvents
    .filter(({ name, tid }) => name === "ThreadControllerImpl::RunTask" && threads.includes(tid))
    .map(({ tdur = 0 }) => tdur / 1000);
  if (!tasks.length) throw new Error("The trace holds no tasks.");
  return { costMs: sum(tasks), holdMs: tasks.reduce((most, ms) => Math.max(most, ms)) };
}

export const scenes: Record<string, Scene> = {
  async page(stage, size) {
    const server = new Server(stage.box);
    await server.start();
    await using browser = await launchChromium(["--disable-3d-apis"]);
    const viewport = { width: 1200, height: 760 };
    // With a touch screen, the page shows its own message box.
    const page = await browser.newPage({
      viewport,
      hasTouch: true,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(PATIENCE_MS);
    const shown = (text: string) =>
      page.waitForFunction((text) => document.querySelector(".xterm-rows")?.textContent.includes(text), text, {
        polling: 50,
      });
    const step = (name: string, work: () => Promise<unknown>) => stage.step(name, () => traced(browser, page, work));
    const copy = (text: string) => page.evaluate((text) => navigator.clipboard.writeText(text), text);
    const send = async (end = stage.script(), key = "Enter") => {
      await page.keyboard.press(key);
      await shown(end);
    };
    await page.goto(server.link);
    await shown("Scripted");
    await page.locator(".xterm-helper-textarea").focus();
    await page.keyboard.insertText("Hello");
    await send();

    stage.box.model.play([streamed("text", chinese(10_000 * size) + code(10_000 * size))]);
    await page.keyboard.insertText("Go");
    await step("a reply", () => send("That is all"));
    await copy(code(800_000 * size));
    await step("pasting", () => page.keyboard.press("Control+v").then(() => shown("[Pasted")));
    await step("typing after a paste", () =>
      page.keyboard.type(" and more", { delay: 60 }).then(() => shown("and more")),
    );
    await page.keyboard.press("Control+c");

    const file = await page.evaluateHandle(
      (bytes) => new File([new Uint8Array(bytes).fill(97)], "data.txt"),
      3_000_000 * size,
    );
    await step("uploading", async () => {
      await file.evaluate((file) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(file);
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      });
      await shown("data.txt]");
    });
    await page.keyboard.press("Control+c");

    await copy(code(10_000 * size));
    await page.getByLabel("Message", { exact: true }).focus();
    await step("composing", async () => {
      await page.keyboard.press("Control+v");
      await page.keyboard.type(" and more");
      await send(stage.script(), "Control+Enter");
    });
  },
};
