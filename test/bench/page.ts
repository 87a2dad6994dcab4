import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../support/chromium.ts";
import type { Sample } from "./results.ts";
import { type Server, serve } from "./serving.ts";
import { slowLink } from "./slow-link.ts";
import type { Agent } from "./subject.ts";
import { PROBE } from "./viewer.ts";

/** Reports the first text in the terminal, then the first key. The page's clock starts as the link is opened. */
const watcher = `{
  let drawn = false;
  const observer = new MutationObserver(() => {
    const text = document.querySelector(".xterm-rows")?.textContent.trim();
    if (text && !drawn) firstScreen();
    drawn ||= Boolean(text);
    if (!text?.includes("${PROBE}")) return;
    observer.disconnect();
    firstKey(performance.now());
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
}`;

/** A browser with an empty cache opens the link over the slow connection, while a key is pressed again and again. */
export async function openLink(server: Server, agent: Agent): Promise<Sample> {
  const { port } = await serve(server, agent);
  using link = await slowLink(port);
  // With no WebGL each page draws into the DOM, where its text can be seen.
  await using browser = await launchChromium(["--disable-3d-apis"]);
  const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
  const sample: Sample = { pageAgent: agent.name };
  await page.exposeFunction("firstScreen", () => {
    sample.pageBytes = link.bytesDown() / 1000;
  });
  await page.exposeFunction("firstKey", (ms: number) => {
    sample.pageKey = ms;
  });
  await page.addInitScript(watcher);
  await sleep(1000); // The browser's own start is not measured.

  await page.goto(`http://127.0.0.1:${link.port}/${server.pagePath}`, { waitUntil: "commit" });
  const deadline = performance.now() + 30_000;
  while (sample.pageKey === undefined) {
    if (performance.now() > deadline) throw new Error(`No key was drawn\n${await page.innerText("body")}`);
    await Promise.all([page.keyboard.insertText(PROBE), sleep(20)]);
  }
  return sample;
}
