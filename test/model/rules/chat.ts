import type OpenAI from "openai";
import type { Inspection, Rules } from "../format.ts";
import { checkImageUrl, checkToolName, checkToolNames, must, onlyFields } from "./checks.ts";

// "SDK" is openai/resources/chat/completions/completions.d.ts.

type Assistant = OpenAI.ChatCompletionAssistantMessageParam & { reasoning_content?: string };
type Signed = { extra_content?: { google?: { thought_signature?: string } } };

// SDK, ChatCompletionCreateParamsBase.
const FIELDS =
  "messages model audio frequency_penalty logit_bias logprobs max_completion_tokens max_tokens metadata modalities moderation n parallel_tool_calls prediction presence_penalty prompt_cache_key prompt_cache_options prompt_cache_retention reasoning_effort response_format safety_identifier seed service_tier stop store stream stream_options temperature tool_choice tools top_logprobs top_p user verbosity web_search_options";
// SDK, the ChatCompletion…MessageParam of each role.
const messageFields: Record<string, string> = {
  system: "role content name",
  developer: "role content name",
  user: "role content name",
  tool: "role content tool_call_id",
  assistant: "role content name refusal tool_calls",
};

function checkAssistant(message: Assistant, where: string, { behaviour: { service }, seal }: Inspection): void {
  const { content, tool_calls: calls, reasoning_content: reasoning } = message;
  // SDK, ChatCompletionAssistantMessageParam.content.
  must(content || calls, `${where}: content is required unless tool_calls is specified.`);
  // github.com/openai/openai-node/pull/1341
  must(calls?.length !== 0, `${where}.tool_calls: empty array.`);
  // github.com/MoonshotAI/kimi-cli/issues/2141
  const passedBack = "The `reasoning_content` in the thinking mode must be passed back to the API.";
  must(service !== "deepseek" || reasoning !== undefined, passedBack);
  // An empty one will not do: github.com/charmbracelet/crush/issues/2696
  must(service !== "kimi" || reasoning, `${where}: thinking is enabled but reasoning_content is missing.`);
  for (const [index, call] of (calls ?? []).entries()) {
    must(call.type === "function", `${where}.tool_calls: type must be "function".`);
    onlyFields(call, service === "openai" ? "id type function" : "id type function extra_content", where);
    checkToolName(call.function.name);
    // github.com/Portkey-AI/gateway/issues/1062
    must(service !== "openai" || call.id.length <= 40, `${where}.tool_calls.id: string too long.`);
    // vLLM parses the arguments of past calls: github.com/vllm-project/vllm/issues/43995
    JSON.parse(call.function.arguments);
    if (service !== "gemini" || index > 0) continue;
    // github.com/earendil-works/pi/issues/6733, and for the stand-in, github.com/jeremychone/rust-genai/pull/115
    const signature = (call as Signed).extra_content?.google?.thought_signature;
    must(signature, "Function call is missing a thought_signature in functionCall parts.");
    const isSound = signature === seal(call.function.name) || signature === "skip_thought_signature_validator";
    must(isSound, "Corrupted thought signature.");
  }
}

export const chatRules: Rules<OpenAI.ChatCompletionCreateParams> = {
  check(body, inspection) {
    const { service, extraFields = [], vision } = inspection.behaviour;
    onlyFields(body, [FIELDS, ...extraFields].join(" "), "The request");
    // SDK, stream_options.
    must(body.stream || !body.stream_options, "'stream_options' is only allowed when 'stream' is enabled.");
    // SDK, max_tokens, which reasoning models do not take.
    const renamed = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    must(service !== "openai" || body.max_tokens === undefined, renamed);
    // github.com/Upsonic/Upsonic/issues/323
    const needsTools = body.tool_choice !== undefined || body.parallel_tool_calls !== undefined;
    must(body.tools ? body.tools.length : !needsTools, "'tools' must be a list that is not empty.");
    // Gateways to Claude: github.com/ericc-ch/copilot-api/pull/261
    must(/^(user|tool)$/.test(body.messages.at(-1)?.role ?? ""), "The last message must be a user or tool message.");
    checkToolNames((body.tools ?? []).flatMap((tool) => (tool.type === "function" ? [tool.function.name] : [])));
    const extras = service === "openai" ? "" : " reasoning_content reasoning_details extra_content";
    for (const [index, message] of body.messages.entries()) {
      const where = `messages[${index}]`;
      onlyFields(message, messageFields[message.role] + (message.role === "assistant" ? extras : ""), where);
      if (message.role === "assistant") checkAssistant(message, where, inspection);
      for (const part of Array.isArray(message.content) ? message.content : []) {
        if (part.type !== "image_url") continue;
        // SDK, ChatCompletionToolMessageParam.content, which is text alone.
        must(message.role === "user", `${where}: only a user message may hold a picture.`);
        checkImageUrl(part.image_url.url, vision);
      }
    }
  },
  prompt: ({ tools, messages }) => ({ head: [tools], items: messages }),
  // The rule and the words are vLLM's, and OpenAI's for its older models, as quoted in
  // github.com/pkdone/paul-genai-test-tools-ts, src/llm/providers/openai/openai-error-patterns.ts
  reservesOutput: true,
  overflow: ({ input, output, window }) => ({
    code: "context_length_exceeded",
    message: window
      ? `This model's maximum context length is ${window} tokens. However, you requested ${input + output} tokens (${input} in the messages, ${output} in the completion).`
      : "Please reduce the length of the messages or completion.",
  }),
};
