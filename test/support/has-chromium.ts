// Exits with 0 if the browser tests will find a browser.
import { findChromium } from "./chromium.ts";

try {
  findChromium();
} catch {
  process.exitCode = 1;
}
