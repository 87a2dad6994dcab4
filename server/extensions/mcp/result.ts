import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { CallToolResult, ContentBlock, GetPromptResult } from "@modelcontextprotocol/client";
import { writeAtomically } from "../../base/files.ts";
import type { Image } from "../../models/conversation.ts";
import { convertImage } from "../../tools/convert/convert.ts";
import type { Outcome, Workspace } from "../../tools/tool.ts";

const MAX_IMAGES = 8;

/** What the model gets of a tool's or a prompt's answer. */
export async function toOutcome(
  answer: CallToolResult | GetPromptResult,
  isPrompt: boolean,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<Outcome> {
  const images: Image[] = [];
  let tries = 0;

  async function media(data: string, type: string): Promise<string> {
    const left = (why: string): string => `[${type} data was left out: ${why}.]`;
    if (!type.startsWith("image/")) return left("it is neither text nor an image");
    if (!workspace.vision) return left("this model cannot see images");
    if (++tries > MAX_IMAGES) return left(`one result may show ${MAX_IMAGES} images`);
    const path = join(workspace.outputDir, `${randomUUID()}.image`);
    try {
      writeAtomically(path, Buffer.from(data, "base64"), { mode: 0o600 });
      images.push(await convertImage({ path, name: "The image" }, workspace, signal));
      return `[Image ${images.length}]`;
    } catch {
      signal.throwIfAborted();
      return left("it could not be decoded");
    } finally {
      rmSync(path, { force: true });
    }
  }

  async function textOf(block: ContentBlock): Promise<string> {
    if (block.type === "text") return block.text;
    if (block.type === "resource_link") {
      return `[${block.title ?? block.name}](${block.uri})${block.description ? `: ${block.description}` : ""}`;
    }
    if (block.type !== "resource") return media(block.data, block.mimeType);
    const { resource } = block;
    if ("text" in resource) return `${resource.uri}:\n${resource.text}`;
    const { uri, blob, mimeType = "Binary" } = resource;
    return `${uri}:\n${mimeType.startsWith("text/") ? Buffer.from(blob, "base64") : await media(blob, mimeType)}`;
  }

  const { content = [], structuredContent, isError } = isPrompt ? ({} as CallToolResult) : (answer as CallToolResult);
  const texts: string[] = [];
  for (const block of content) texts.push(await textOf(block));
  for (const { role, content } of isPrompt ? (answer as GetPromptResult).messages : []) {
    texts.push(`${role}: ${await textOf(content)}`);
  }
  // A server that gives both is meant to say the same in each.
  const hasText = content.some(({ type }) => type === "text");
  if (structuredContent !== undefined && !hasText) texts.push(JSON.stringify(structuredContent));
  return {
    status: isError ? "failed" : "ok",
    text: texts.join("\n") || "The server returned nothing.",
    ...(images.length > 0 && { images }),
  };
}
