import type { Responses } from "openai/resources/responses/responses";
import { chat } from "./chat.ts";
import { type Block, type Format, type RequestView, type Seal, type SeenMessage, textOf } from "./format.ts";
import { responsesRules } from "./rules/responses.ts";

type Unnumbered<Event> = Event extends unknown ? Omit<Event, "sequence_number"> : never;
type Emit = (event: Unnumbered<Responses.ResponseStreamEvent>) => void;
type Place = { item_id: string; output_index: number };
/** Announces an output item as it starts, and again when it is whole. */
type Announce = (phase: "added" | "done", item: Responses.ResponseOutputItem) => void;

function view(body: Responses.ResponseCreateParams): RequestView {
  const system = body.instructions ? [body.instructions] : [];
  const messages: SeenMessage[] = [];
  const assistant = (): Extract<SeenMessage, { role: "assistant" }> => {
    const last = messages.at(-1);
    if (last?.role === "assistant") return last;
    messages.push({ role: "assistant", text: "", calls: [] });
    return assistant();
  };
  const items: Responses.ResponseInput =
    typeof body.input === "string" ? [{ role: "user", content: body.input }] : (body.input ?? []);
  for (const item of items) {
    if (item.type === "function_call") {
      assistant().calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
    } else if (item.type === "function_call_output") {
      messages.push({ role: "tool", callId: item.call_id, text: textOf(item.output) });
    } else if ("role" in item && "content" in item) {
      const text = textOf(item.content);
      if (item.role === "user") messages.push({ role: "user", text });
      else if (item.role === "assistant") assistant().text += text;
      else system.push(text);
    }
  }
  const tools = (body.tools ?? [])
    .filter((tool) => tool.type === "function")
    .map(({ name, description, parameters }) => ({ name, description: description ?? "", schema: parameters }));
  return {
    stream: body.stream === true,
    maxOutputTokens: body.max_output_tokens,
    system: system.join("\n"),
    messages,
    tools,
    continues: Boolean(body.previous_response_id),
  };
}

function openText(emit: Emit, announce: Announce, place: Place): Block {
  const at = { ...place, content_index: 0 };
  const item = { id: place.item_id, type: "message", role: "assistant" } as const;
  const part = (text: string): Responses.ResponseOutputText => ({ type: "output_text", text, annotations: [] });
  announce("added", { ...item, status: "in_progress", content: [] });
  emit({ type: "response.content_part.added", ...at, part: part("") });
  return {
    append: (delta) => emit({ type: "response.output_text.delta", ...at, delta, logprobs: [] }),
    close(text) {
      emit({ type: "response.output_text.done", ...at, text, logprobs: [] });
      emit({ type: "response.content_part.done", ...at, part: part(text) });
      announce("done", { ...item, status: "completed", content: [part(text)] });
    },
  };
}

function openReasoning(emit: Emit, announce: Announce, place: Place, seal?: Seal): Block {
  const at = { ...place, summary_index: 0 };
  const item = { id: place.item_id, type: "reasoning" } as const;
  announce("added", { ...item, summary: [] });
  emit({ type: "response.reasoning_summary_part.added", ...at, part: { type: "summary_text", text: "" } });
  return {
    append: (delta) => emit({ type: "response.reasoning_summary_text.delta", ...at, delta }),
    close(text) {
      const part = { type: "summary_text", text } as const;
      emit({ type: "response.reasoning_summary_text.done", ...at, text });
      emit({ type: "response.reasoning_summary_part.done", ...at, part });
      announce("done", { ...item, summary: [part], encrypted_content: seal ? `encrypted-${seal(item.id)}` : null });
    },
  };
}

function openCall(emit: Emit, announce: Announce, at: Place, { id, name }: { id: string; name: string }): Block {
  const item = { id: at.item_id, type: "function_call", call_id: id, name } as const;
  announce("added", { ...item, status: "in_progress", arguments: "" });
  return {
    append: (delta) => emit({ type: "response.function_call_arguments.delta", ...at, delta }),
    close(whole) {
      emit({ type: "response.function_call_arguments.done", ...at, name, arguments: whole });
      announce("done", { ...item, status: "completed", arguments: whole });
    },
  };
}

export const responses: Format<Responses.ResponseCreateParams> = {
  name: "responses",
  path: /\/responses$/,
  view,

  encode(send, body, serial, seal) {
    let sequence = 0;
    const emit: Emit = (event) => send({ ...event, sequence_number: sequence++ }, event.type);
    const output: Responses.ResponseOutputItem[] = [];
    // `output_text` is in the type, but it is the SDK that adds it.
    const response = {
      id: `resp_${serial}`,
      object: "response",
      created_at: 0,
      model: body.model ?? "",
      status: "in_progress",
      output,
      error: null,
      incomplete_details: null,
      instructions: body.instructions ?? null,
      metadata: {},
      parallel_tool_calls: true,
      temperature: 1,
      top_p: 1,
      tool_choice: "auto",
      tools: [],
    } satisfies Omit<Responses.Response, "output_text"> as unknown as Responses.Response;
    // The service says this too, though the SDK's type leaves it out.
    Object.assign(response, { store: body.store ?? true });

    emit({ type: "response.created", response });
    emit({ type: "response.in_progress", response });
    return {
      open(start) {
        const output_index = output.length;
        const prefix = { text: "msg", reasoning: "rs", call: "fc" }[start.kind];
        const place = { item_id: `${prefix}_${serial}_${output_index}`, output_index };
        const announce: Announce = (phase, item) => {
          output[output_index] = item;
          emit({ type: `response.output_item.${phase}`, output_index, item });
        };
        if (start.kind === "call") return openCall(emit, announce, place, start);
        if (start.kind === "text") return openText(emit, announce, place);
        return openReasoning(
          emit,
          announce,
          place,
          body.include?.includes("reasoning.encrypted_content") ? seal : undefined,
        );
      },
      fail(message, code = "server_error") {
        const error = { message, code } as Responses.ResponseError;
        emit({ type: "response.failed", response: { ...response, status: "failed", error } });
      },
      finish(stop, tokens) {
        const status = stop === "length" ? "incomplete" : "completed";
        response.status = status;
        response.incomplete_details = stop === "length" ? { reason: "max_output_tokens" } : null;
        response.usage = {
          input_tokens: tokens.input,
          input_tokens_details: { cached_tokens: tokens.cached, cache_write_tokens: 0 },
          output_tokens: tokens.output,
          output_tokens_details: { reasoning_tokens: 0 },
          total_tokens: tokens.input + tokens.output,
        };
        emit({ type: `response.${status}`, response });
        return response;
      },
    };
  },

  rules: responsesRules,
  error: chat.error,
};
