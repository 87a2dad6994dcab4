import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Prompt } from "../agent/protocol.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { imageFormat } from "../tools/files/formats.ts";

interface Attachment {
  name: string;
  bytes: Buffer;
}

/** Gives `use` an editor's message as the core takes it. Its files last until `use` is done. */
export async function withPrompt<Result>(
  blocks: ContentBlock[],
  use: (prompt: Prompt) => Promise<Result>,
): Promise<Result> {
  const attachments = blocks.flatMap(attachmentsIn);
  const text = textOf(blocks);
  if (!attachments.length) return use({ text });
  const cannot = (error: unknown): Promise<never> => Promise.reject(fileError(`keep a file in ${tmpdir()}`, error));
  const folder = await mkdtemp(join(tmpdir(), "icode-acp-")).catch(cannot);
  try {
    const files: string[] = [];
    for (const { name, bytes } of attachments) {
      const path = join(folder, String(files.length), name);
      await mkdir(dirname(path)).catch(cannot);
      await writeFile(path, bytes).catch(cannot);
      files.push(path);
    }
    return await use({ text: text.trim() ? text : "See what is attached.", files });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A mention stays in its place in the sentence, and what it holds follows the message. */
function textOf(blocks: ContentBlock[]): string {
  const contexts: string[] = [];
  const pieces = blocks.map((block, index) => {
    if (block.type === "text") return blocks[index - 1]?.type === "text" ? `\n${block.text}` : block.text;
    if (block.type === "resource_link") return `@${placeOf(block.uri)} `;
    if (block.type !== "resource" || !("text" in block.resource)) return "";
    const place = placeOf(block.resource.uri);
    contexts.push(`<context from=${JSON.stringify(place)}>\n${block.resource.text}\n</context>`);
    return `@${place} `;
  });
  return [pieces.join("").trimEnd(), ...contexts].join("\n\n");
}

/** A file goes by its path, with any `#L1:5` kept. */
function placeOf(uri: string): string {
  try {
    return fileURLToPath(uri) + new URL(uri).hash;
  } catch {
    return uri;
  }
}

function attachmentsIn(block: ContentBlock): Attachment[] {
  if (block.type === "audio") throw new IcodeError("bad_content", "icode does not take audio. Send it as text.");
  if (block.type === "resource" && "blob" in block.resource) {
    const name = posix
      .basename(placeOf(block.resource.uri))
      .replace(/[\\\p{Cc}]|^\.+$/gu, "_")
      .slice(-60);
    return [{ name: name || "file", bytes: Buffer.from(block.resource.blob, "base64") }];
  }
  if (block.type !== "image") return [];
  const bytes = Buffer.from(block.data, "base64");
  const format = imageFormat(bytes);
  if (format) return [{ name: `image.${format}`, bytes }];
  throw new IcodeError("bad_content", "An image is not a PNG, JPEG, GIF or WebP. Convert it to one of those.");
}
