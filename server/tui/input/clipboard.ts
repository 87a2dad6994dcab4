import { execFile } from "node:child_process";
import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { limits, MiB } from "../../../shared/limits.ts";
import type { Env } from "../../base/home.ts";
import { errorCode, IcodeError } from "../../base/problem.ts";
import { words } from "../words.ts";

const TIMEOUT_MS = 5000;
const PNG_START = "89504e47";

function readerFor(env: Env): [program: string, ...args: string[]] {
  if (process.platform === "darwin") return ["osascript", "-e", "the clipboard as «class PNGf»"];
  if (env.WAYLAND_DISPLAY) return ["wl-paste", "--no-newline", "--type", "image/png"];
  return ["xclip", "-selection", "clipboard", "-target", "image/png", "-out"];
}

/** Saves the image on this desktop's clipboard in a new private folder, which is the caller's to remove. */
export async function saveClipboardImage(env: Env): Promise<string> {
  const { clipboard } = words;
  const [program, ...args] = readerFor(env);
  // AppleScript prints it in hexadecimal.
  const isHex = program === "osascript";
  const maxBuffer = limits.uploadBytes * (isHex ? 2 : 1);
  const { stdout } = await promisify(execFile)(program, args, {
    env,
    encoding: "buffer",
    timeout: TIMEOUT_MS,
    maxBuffer,
  }).catch((error: unknown) => {
    const code = errorCode(error);
    if (code === "ENOENT") throw new IcodeError("no_clipboard", clipboard.install(program));
    if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
      throw new IcodeError("image_too_large", clipboard.tooLarge(limits.uploadBytes / MiB));
    return { stdout: Buffer.alloc(0) };
  });
  const image = isHex ? Buffer.from(/PNGf([\dA-F]+)/.exec(stdout.toString())?.[1] ?? "", "hex") : stdout;
  if (image.toString("hex", 0, 4) !== PNG_START) throw new IcodeError("no_image", clipboard.noImage);
  const path = join(await mkdtemp(join(tmpdir(), "icode-clipboard-")), "clipboard.png");
  await writeFile(path, image, { mode: 0o600 });
  return path;
}
