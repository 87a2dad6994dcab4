import type Anthropic from "@anthropic-ai/sdk";
import type { Inspection, Rules } from "../format.ts";
import { checkImage, checkToolName, checkToolNames, must, onlyFields } from "./checks.ts";

// "SDK" is @anthropic-ai/sdk/resources/messages/messages.d.ts, and "beta SDK" the same file under resources/beta.

type Body = Anthropic.MessageCreateParams;
type Thinking = { type: string; budget_tokens?: number; block_binding?: { prefix_mismatch_behavior?: string } };

// SDK, MessageCreateParamsBase, after three sampling fields that it has dropped and older models still take.
const FIELDS =
  "temperature top_p top_k max_tokens messages model cache_control container diagnostics inference_geo metadata output_config service_tier speed stop_sequences stream system thinking tool_choice tools";
// SDK, the …BlockParam of each type.
const blockFields: Record<string, string> = {
  text: "type text cache_control citations",
  image: "type source cache_control",
  tool_use: "type id name input cache_control caller",
  tool_result: "type tool_use_id content is_error cache_control",
  thinking: "type thinking signature",
  redacted_thinking: "type data",
};

function checkThinking({ max_tokens, ...body }: Body, { headers }: Inspection): void {
  const thinking: Thinking | undefined = body.thinking;
  const betas = String(headers["anthropic-beta"]).split(",");
  if (thinking?.type === "enabled") {
    // platform.claude.com/docs/en/build-with-claude/extended-thinking/reference
    const budget = thinking.budget_tokens ?? 0;
    must(budget >= 1024, "thinking.budget_tokens: Input should be greater than or equal to 1024");
    const spansTurn = betas.includes("interleaved-thinking-2025-05-14") && body.tools;
    must(budget < max_tokens || spansTurn, "`max_tokens` must be greater than `thinking.budget_tokens`.");
  }
  // github.com/anomalyco/opencode/issues/48637
  const mayBind = betas.includes("thinking-binding-controls-2026-08-01");
  must(!thinking?.block_binding || mayBind, "thinking.block_binding: Extra inputs are not permitted");
}

function checkMessages(body: Body, { behaviour, seal }: Inspection): void {
  const drops = (body.thinking as Thinking | undefined)?.block_binding?.prefix_mismatch_behavior === "drop_block";
  let images = 0;
  const checkBlock = (block: Anthropic.ContentBlockParam, position: number): void => {
    const where = `messages.${position}.content`;
    onlyFields(block, blockFields[block.type] ?? "", where);
    if (block.type === "text") {
      // github.com/anthropics/claude-code/issues/23369
      must(block.text.trim(), `${where}: text content blocks must contain non-whitespace text`);
    } else if (block.type === "image" && block.source.type === "base64") {
      checkImage(block.source.media_type, block.source.data, behaviour.vision);
      // docs.claude.com/en/docs/vision
      must(++images <= 100, "Too many images: at most 100 are allowed.");
    } else if (block.type === "tool_use") {
      checkToolName(block.name);
      // github.com/RooCodeInc/Roo-Code/pull/10649
      must(/^[\w-]+$/.test(block.id), `${where}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'`);
      // github.com/anthropics/anthropic-sdk-typescript/issues/648
      must(block.input?.constructor === Object, `${where}.tool_use.input: Input should be a valid dictionary`);
    } else if (block.type === "tool_result" && Array.isArray(block.content)) {
      for (const part of block.content) checkBlock(part as Anthropic.ContentBlockParam, position);
    } else if (block.type === "thinking") {
      // Beta SDK, BetaThinkingBlockParam.signature; github.com/anthropics/anthropic-sdk-python/issues/1598
      const [, text, prefix] = block.signature.split("-");
      const invalid = `${where}: Invalid \`signature\` in \`thinking\` block`;
      must(text === seal(block.thinking), invalid);
      // Beta SDK, BetaThinkingBlockBinding; the words are from github.com/anomalyco/opencode/issues/48637
      must(drops || prefix === seal("", position), `${invalid}. The block is bound to a different conversation.`);
    }
  };
  for (const [position, { role, content, ...rest }] of body.messages.entries()) {
    onlyFields(rest, "", `messages.${position}`);
    // github.com/anthropics/claude-code/issues/3196
    must(content.length, `messages.${position}: all messages must have non-empty content`);
    if (typeof content === "string") continue;
    for (const block of content) checkBlock(block, position);
    // platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls, as others quote it.
    const isLate = content.some(({ type }, at) => type === "tool_result" && (content[at - 1]?.type ?? type) !== type);
    must(!isLate, `messages.${position}: \`tool_result\` blocks must come first`);
    // github.com/tailcallhq/forgecode/pull/3073
    must(role === "user" || content.at(-1)?.type !== "thinking", "The final block of a message cannot be `thinking`.");
  }
}

export const anthropicRules: Rules<Body> = {
  check(body, inspection) {
    onlyFields(body, [FIELDS, ...(inspection.behaviour.extraFields ?? [])].join(" "), "The request");
    // The SDK's client.js sends it with every request.
    must(inspection.headers["anthropic-version"], "anthropic-version: header is required");
    // SDK, MessageCreateParamsBase.
    must(Number.isInteger(body.max_tokens) && body.max_tokens >= 0, "max_tokens: Field required");
    // github.com/ericc-ch/copilot-api/pull/261
    must(body.messages.at(-1)?.role === "user", "The conversation must end with a user message.");
    // Unchecked.
    must(!body.tool_choice || body.tools?.length, "tool_choice may only be specified while providing tools.");
    checkToolNames((body.tools ?? []).flatMap((tool) => ("input_schema" in tool ? [tool.name] : [])));
    checkThinking(body, inspection);
    checkMessages(body, inspection);
  },
  prompt: ({ tools, system, messages }) => ({ head: [tools, system], items: messages }),
  // SDK, MessageCreateParamsBase.cache_control.
  needsCacheMarker: true,
  // The words are quoted in github.com/earendil-works/pi, packages/ai/src/utils/overflow.ts.
  overflow: ({ input, window }) => ({
    message: window ? `prompt is too long: ${input} tokens > ${window} maximum` : "prompt is too long",
  }),
};
