import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { limits } from "../../shared/limits.ts";
import { type Tab, useBrowser } from "../support/browser.ts";
import { useScene } from "./scene.ts";

const scene = useScene(useBrowser());
const clipboard = { permissions: ["clipboard-read", "clipboard-write"] };
const readClipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

async function shiftDrag(tab: Tab, from: string, to: string) {
  const [start, end] = [await tab.pointAt(from), await tab.pointAt(to)];
  const { mouse, keyboard } = tab.page;
  await mouse.move(start.x - 3, start.y);
  await keyboard.down("Shift");
  await mouse.down();
  await mouse.move(end.x - 3, end.y);
  await mouse.up();
  await keyboard.up("Shift");
  await mouse.move(end.x + 100, end.y + 100);
}

test("keys, input methods and the mouse reach the program, once each, and nothing else does", async () => {
  const { open, puppet, visitor } = await scene();
  const tab = await open();
  const { page } = tab;
  // Straight into the page's terminal, since the server would have removed them.
  const queries =
    "\x1b[6n\x1b[?6n\x1b[5n\x1b[c\x1b[>c\x1b[?1006$p\x1b[4$p\x1bP$qm\x1b\\\x1b]11;?\x07\x1b]4;1;?\x07\x1b[18t";
  await page.evaluate(`new Promise((done) => icode.terminal.write(${JSON.stringify(queries)}, done))`);
  await page.evaluate(() => {
    const events: KeyboardEvent[] = [];
    addEventListener("keydown", (event) => /Shift|Control/.test(event.key) || events.push(event), true);
    Object.assign(window, { leaked: () => events.filter((e) => !e.defaultPrevented).map((e) => e.key) });
  });
  const keys = {
    "Shift+Enter": "\x1b[13;2u",
    "Control+Enter": "\x1b[13;5u",
    Enter: "\r",
    F1: "\x1bOP",
    F5: "\x1b[15~",
    F6: "\x1b[17~",
    F10: "\x1b[21~",
    F12: "\x1b[24~",
    "Control+j": "\n",
    "Control+r": "\x12",
    "Control+c": "\x03",
    Tab: "\t",
    Escape: "\x1b",
    ".": ".",
  };
  for (const key of Object.keys(keys)) await page.keyboard.press(key);
  expect(await puppet.typed(".")).toBe(Object.values(keys).join(""));
  expect(await page.evaluate("leaked()")).toEqual([]);

  const devtools = await visitor.context.newCDPSession(tab.page);
  await devtools.send("Input.imeSetComposition", { text: "nihao", selectionStart: 5, selectionEnd: 5 });
  await tab.page.locator(".composition-view.active", { hasText: "nihao" }).waitFor();
  await devtools.send("Input.insertText", { text: "你好" });
  await puppet.typed("你好");
  await tab.page.keyboard.insertText("🎉");
  expect(await puppet.typed("🎉")).toMatch(/\.你好🎉$/);

  puppet.do({ print: "你✅❤️🇯🇵👨‍👩‍👧|" });
  await tab.waitFor("|");
  expect(await tab.page.evaluate("icode.terminal.buffer.active.cursorX")).toBe(11);

  await tab.page.reload();
  const { x, y } = await tab.pointAt("ady");
  await tab.page.mouse.click(x, y);
  await puppet.typed("\x1b[<0;3;1M\x1b[<0;3;1m");
  await tab.page.mouse.wheel(0, -120);
  await puppet.typed("\x1b[<64;3;1M");
});

test("a paste is one bracketed paste, whatever it holds, up to the limit", async () => {
  const { open, puppet } = await scene(clipboard);
  const tab = await open();
  const paste = async (text: string, times = 1) => {
    await tab.page.evaluate(({ text, times }) => navigator.clipboard.writeText(text.repeat(times)), { text, times });
    await tab.page.keyboard.press("Control+v");
  };
  await paste("é", limits.promptBytes / 2 + 1);
  await tab.shows("the limit is 8 MiB");
  await paste("one\r\ntwo\x1b[201~y\n");
  const first = "\x1b[200~one\rtwo␛[201~y\r\x1b[201~";
  expect(await puppet.typed("\x1b[201~")).toBe(first);

  // Larger than a socket message, with a part that ends in the middle of a character.
  await paste("🎉ab\n", 200_000);
  const whole = `${first}\x1b[200~${"🎉ab\r".repeat(200_000)}\x1b[201~`;
  expect((await puppet.typed("ab\r\x1b[201~")) === whole).toBe(true);
});

test("pasted and dropped files are uploaded whole, with progress, and one over the limit is refused", async () => {
  const { open, puppet, hears } = await scene(clipboard);
  puppet.do({ deaf: true });
  const tab = await open();
  const { page } = tab;
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(4, 4);
    canvas.getContext("2d");
    await navigator.clipboard.write([new ClipboardItem({ "image/png": await canvas.convertToBlob() })]);
  });
  await page.keyboard.press("Control+v");
  const image = await hears("attach");
  expect(readFileSync(image.path, "latin1")).toMatch(/^.PNG/);
  await page.getByRole("progressbar").waitFor();
  puppet.do({ up: { type: "receipt", id: image.id, problem: "This model cannot see images." } });
  await tab.shows("image.png was not attached. This model cannot see images.");

  const drop = (name: string, size: number) =>
    page.evaluate(
      ({ name, size }) => {
        const dataTransfer = new DataTransfer();
        const bytes = new Uint8Array(size);
        dataTransfer.items.add(new File([size > 1e7 ? bytes : bytes.map((_, at) => at % 251)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      { name, size },
    );
  await drop("huge.bin", limits.uploadBytes + 1);
  await tab.shows("huge.bin is over the limit of 32 MiB");
  for (const size of [1_200_000, 0]) {
    await drop(`<b>${size}.bin`, size);
    const { id, path } = await hears("attach");
    expect(readFileSync(path).equals(new Uint8Array(size).map((_, at) => at % 251))).toBe(true);
    puppet.do({ up: { type: "receipt", id } });
    await tab.shows(`Attached <b>${size}.bin`);
  }
  expect(puppet.input).toBe("");
});

test("the program's copy reaches the clipboard of the viewer who typed, by whichever way works", async () => {
  const { link, open, puppet } = await scene(clipboard);
  const bystander = await open();
  const tab = await open(link);
  const { page } = tab;
  await page.keyboard.type("c");
  await puppet.typed("c");
  const copied = (text: string) => expect.poll(() => readClipboard(page)).toBe(text);
  const long = "línea\n".repeat(40_000);
  puppet.do({ up: { type: "copy", text: long } });
  await copied(long);
  expect(await bystander.page.locator("#notice").isVisible()).toBe(false);

  await page.evaluate("navigator.clipboard.writeText = undefined");
  puppet.do({ up: { type: "copy", text: "by the legacy command" } });
  await copied("by the legacy command");

  await page.evaluate("void (document.execCommand = () => false)");
  puppet.do({ up: { type: "copy", text: "by the button" } });
  await tab.shows("Not copied yet");
  await page.evaluate("delete document.execCommand");
  await page.getByRole("button", { name: "Copy" }).click();
  await copied("by the button");
  await page.keyboard.type("!");
  await puppet.typed("c!");
});

test.for([
  { platform: "Linux x86_64", keys: "Control+Shift+C" },
  // Control+Insert stands for Command+C, which only a Mac turns into the copy command.
  { platform: "MacIntel", keys: "Control+Insert" },
])("Shift+drag selects for copying on $platform", async ({ platform, keys }) => {
  const { open, puppet, visitor } = await scene(clipboard);
  await visitor.context.addInitScript((value) => Object.defineProperty(navigator, "platform", { value }), platform);
  const tab = await open();
  puppet.do({ print: `take ${platform} only` });
  await shiftDrag(tab, platform, " only");
  await tab.page.keyboard.press(keys);
  await expect.poll(() => readClipboard(tab.page)).toBe(platform);
  expect(puppet.input).not.toContain("\x03");
});

test("web links open apart from the page, show their true target, and nothing else is a link", async () => {
  const { link, open, puppet, visitor } = await scene();
  const tab = await open();
  const target = new URL("/healthz", link).href;
  const osc8 = (url: string, label: string) => `\x1b]8;;${url}\x1b\\${label}\x1b]8;;\x1b\\\r\n`;
  const disguised = target.replace("//", "//docs.example@");
  puppet.do({ print: `${osc8("javascript:alert(1)", "script")}${osc8(disguised, "the manual")}${target}?plain` });
  const hover = async (text: string) => {
    const { x, y } = await tab.pointAt(text);
    await tab.page.mouse.move(x, y);
    return () => tab.page.mouse.click(x, y);
  };
  const shown = () => expect.poll(() => tab.page.locator("#link-target").textContent());

  await hover("manual");
  await shown().toBe(target);
  const clickScript = await hover("cript");
  await shown().toBe("");
  await clickScript();
  const click = await hover("healthz?plain");
  await shown().toBe(`${target}?plain`);
  const [opened] = await Promise.all([visitor.context.waitForEvent("page"), click()]);
  await opened.waitForURL(`${target}?plain`);
  expect(await opened.evaluate(() => [window.opener, document.referrer])).toEqual([null, ""]);
  expect(visitor.context.pages()).toHaveLength(2);
});

test("closing asks first only with Ctrl down in the midst of typing", async () => {
  const { open } = await scene();
  const { page } = await open();
  await page.keyboard.type("a word");
  await page.keyboard.down("Control");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();
  await page.keyboard.up("Control");
  page.on("dialog", (dialog) => dialog.dismiss());
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
});
