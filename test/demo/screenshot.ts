// Takes the README's picture from the demo: npx tsx test/demo/screenshot.ts
import { join } from "node:path";
import { launchChromium } from "../support/chromium.ts";
import { repository } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { demoOptions } from "./sample.ts";

await using server = await startServer(demoOptions(0));
await using browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1180, height: 860 },
  deviceScaleFactor: 1.5,
  colorScheme: "dark",
});
const shows = (text: string) => page.locator(".xterm-rows", { hasText: text }).waitFor();
await page.goto(server.link);
await shows("Scripted demo");
await page.keyboard.type("Fix the failing test\n");
await shows("Run this command?");
await page.keyboard.type("y");
await server.box.model.waitForRequest(5);
await shows("Edit");
await shows("Run this command?");
await page.screenshot({ path: join(repository, "docs/screenshot.png") });
