import type { Terminal } from "@xterm/xterm";
import type { Browser, BrowserContext, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect } from "vitest";
import type { Size } from "../../shared/protocol.ts";
import { launchChromium } from "./chromium.ts";

declare const icode: { terminal?: Terminal };

export const phone = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** Every cell's character, width, colours and style, a string to a row. It is also run in the page, so it stands alone. */
export function cellsOf({ rows, cols, buffer: { active } }: Pick<Terminal, "rows" | "cols" | "buffer">): string[] {
  const lines = [`${cols}x${rows}, cursor at ${active.cursorX},${active.cursorY}`];
  for (let y = 0; y < rows; y++) {
    let line = "";
    for (let x = 0; x < cols; x++) {
      const cell = active.getLine(active.baseY + y)?.getCell(x);
      if (!cell) continue;
      const styles = [cell.isBold(), cell.isDim(), cell.isItalic(), cell.isUnderline(), cell.isInverse()];
      const look = [cell.getWidth(), cell.getFgColor(), cell.getBgColor(), styles.map(Boolean).map(Number).join("")];
      line += `${cell.getChars() || " "}(${look})`;
    }
    lines.push(line);
  }
  return lines;
}

/** The page in one browser tab. */
export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** The visible rows without trailing spaces, whichever renderer draws them. */
  text(): Promise<string> {
    return this.page.evaluate(() => {
      const { rows = 0, buffer } = icode.terminal ?? {};
      const line = (y: number) =>
        buffer?.active
          .getLine(buffer.active.viewportY + y)
          ?.translateToString()
          .trimEnd();
      return Array.from({ length: rows }, (_, y) => line(y)).join("\n");
    });
  }

  cells(): Promise<string[]> {
    return this.page.evaluate(`icode.terminal && (${cellsOf})(icode.terminal)`);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true }).last();
  }

  /** Picks from the bar's own menu. */
  async menu(name: string): Promise<void> {
    await this.button("More").click();
    await this.button(name).click();
  }

  /** Waits until the screen on show is the server's present one. */
  live(): Promise<void> {
    return this.page.locator("#stage:not(.stale)").waitFor();
  }

  titled(expected: string | RegExp): Promise<void> {
    return expect.poll(() => this.page.title()).toMatch(expected);
  }

  size(): Promise<Size> {
    return this.page.evaluate(() => ({ cols: icode.terminal?.cols ?? 0, rows: icode.terminal?.rows ?? 0 }));
  }

  waitFor(expected: string | RegExp): Promise<void> {
    return expect.poll(() => this.text()).toMatch(expected);
  }

  /** Waits for words of the page's own, outside the terminal. */
  async shows(words: string | RegExp): Promise<void> {
    await this.page.getByText(words).filter({ visible: true }).first().waitFor();
  }

  /** The middle of the cell at which `text` starts, in page pixels. Wide characters before it are not allowed for. */
  async pointAt(text: string): Promise<{ x: number; y: number }> {
    await this.waitFor(text);
    const lines = (await this.text()).split("\n");
    const row = lines.findIndex((line) => line.includes(text));
    const { cols, rows } = await this.size();
    const { x, y, width, height } = await this.box();
    return { x: x + (((lines[row]?.indexOf(text) ?? 0) + 0.5) * width) / cols, y: y + ((row + 0.5) * height) / rows };
  }

  /** Where the grid is on the page. */
  async box(): Promise<{ x: number; y: number; width: number; height: number }> {
    const box = await this.page.locator(".xterm-screen").boundingBox();
    if (!box) throw new Error("The terminal is not on the page.");
    return box;
  }
}

/** One person's browser, with its own storage. Disposing of it fails if any of its tabs broke the page's rules. */
export class Visitor implements AsyncDisposable {
  readonly context: BrowserContext;
  /** Every address that was asked for, sockets included. */
  readonly requests: string[] = [];
  readonly #faults: string[] = [];

  constructor(context: BrowserContext) {
    this.context = context;
  }

  /** The page leaves WebGL alone when it is emulated, as it is here. This hides the emulator's name. */
  async pretendGraphicsCard(): Promise<void> {
    await this.context.addInitScript(`{
      const { prototype } = WebGL2RenderingContext;
      const { getExtension } = prototype;
      prototype.getExtension = function (name) {
        return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
      };
    }`);
  }

  async open(link: string): Promise<Tab> {
    const page = await this.context.newPage();
    const requested = (url: string) => {
      this.requests.push(url);
      if (new URL(url).host !== new URL(link).host) this.#faults.push(`A request to another host: ${url}`);
    };
    page.on("request", (request) => requested(request.url()));
    page.on("websocket", (socket) => requested(socket.url()));
    page.on("pageerror", (error) => this.#faults.push(String(error.stack)));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && this.#faults.push(line.text()));
    await page.goto(link);
    return new Tab(page);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.context.close();
    expect(this.#faults).toEqual([]);
  }
}

/**
 * Runs one Chromium for a test file, and gives the way to make visitors in it. Without `args` it has no WebGL, which
 * each page would start in software only to turn it down.
 */
export function useBrowser({ args = ["--disable-3d-apis"], light = true } = {}) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium(args, light);
  });
  afterAll(() => browser.close());
  return async (options?: BrowserContextOptions): Promise<Visitor> =>
    new Visitor(await browser.newContext({ viewport: { width: 1000, height: 640 }, ...options }));
}
