import type { Responses } from "openai/resources/responses/responses";
import type { Rules } from "../format.ts";
import { checkImageUrl, checkToolName, checkToolNames, must, onlyFields } from "./checks.ts";

// "SDK" is openai/resources/responses/responses.d.ts.

type Body = Responses.ResponseCreateParams;

// SDK, ResponseCreateParamsBase.
const FIELDS =
  "background context_management conversation include input instructions max_output_tokens metadata model moderation parallel_tool_calls previous_response_id prompt prompt_cache_key prompt_cache_options prompt_cache_retention reasoning safety_identifier service_tier store stream stream_options temperature text tool_choice tools top_logprobs top_p truncation user";
// SDK, the members of ResponseInputItem.
const itemFields: Record<string, string> = {
  message: "type role content phase id status",
  function_call: "type call_id name arguments id status",
  function_call_output: "type call_id output id status",
  reasoning: "type id summary content encrypted_content status",
};

const itemsOf = ({ input = [] }: Body): Responses.ResponseInput =>
  typeof input === "string" ? [{ role: "user", content: input }] : input;
const isModels = (item?: Responses.ResponseInputItem): boolean =>
  item?.type === "function_call" ||
  item?.type === "reasoning" ||
  (!!item && "role" in item && item.role === "assistant");

export const responsesRules: Rules<Body> = {
  check(body, { behaviour, seal }) {
    onlyFields(body, [FIELDS, ...(behaviour.extraFields ?? [])].join(" "), "The request");
    // github.com/vectorize-io/hindsight/issues/58
    must((body.max_output_tokens ?? 16) >= 16, "Invalid 'max_output_tokens': expected a value >= 16.");
    checkToolNames((body.tools ?? []).flatMap((tool) => (tool.type === "function" ? [tool.name] : [])));
    const items = itemsOf(body);
    for (const [index, item] of items.entries()) {
      const where = `input[${index}]`;
      onlyFields(item, itemFields[item.type ?? "message"] ?? "", where);
      if (item.type === "reasoning") {
        // github.com/vercel/ai/issues/7543
        const isKept = item.encrypted_content || body.store !== false;
        must(isKept, `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`);
        // github.com/openai/codex/issues/8145
        const isSound = !item.encrypted_content || item.encrypted_content === `encrypted-${seal(item.id)}`;
        must(isSound, `The encrypted content for item ${item.id} could not be verified.`);
        // github.com/openai/openai-node/issues/1567, and for the id, github.com/vercel/ai/issues/7099
        const next = items[index + 1];
        must(
          next && isModels(next) && "id" in next,
          `Item '${item.id}' was provided without its required following item.`,
        );
      } else if (item.type === "function_call") {
        checkToolName(item.name);
        // github.com/AnswerDotAI/fastllm/issues/45
        must(item.call_id.length <= 64, `${where}.call_id: string too long.`);
      }
      const parts =
        item.type === "function_call_output" ? item.output : "role" in item && "content" in item && item.content;
      for (const part of Array.isArray(parts) ? parts : []) {
        // SDK, ResponseInputContent and ResponseFunctionCallOutputItem.
        must(isModels(item) || part.type.startsWith("input_"), `${where}: invalid content type '${part.type}'.`);
        if (part.type === "input_image") checkImageUrl(part.image_url, behaviour.vision);
      }
    }
  },
  prompt: (body) => ({ head: [body.tools, body.instructions], items: itemsOf(body) }),
  // The words are quoted in github.com/earendil-works/pi, packages/ai/src/utils/overflow.ts.
  overflow: () => ({
    code: "context_length_exceeded",
    message: "Your input exceeds the context window of this model. Please adjust your input and try again.",
    midStream: true,
  }),
};
