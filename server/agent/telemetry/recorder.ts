import { join } from "node:path";
import {
  type Attributes,
  type Context,
  type Histogram,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { KiB } from "../../../shared/limits.ts";
import { errorText, toProblem } from "../../base/problem.ts";
import type { ModelProfile } from "../../config/model-profiles.ts";
import { endpointsOf } from "../../extensions/telemetry/endpoints.ts";
import { type Sdk, startSdk } from "../../extensions/telemetry/sdk.ts";
import type { Reply, ToolCall } from "../../models/conversation.ts";
import type { AskOptions, Model, ModelRequest } from "../../models/model.ts";
import { argumentsOf } from "../../tools/arguments.ts";
import { cutLine } from "../../tools/cap.ts";
import type { Finished, Moment } from "../addons.ts";
import type { Scope } from "../scope.ts";
import { conventional } from "./content.ts";
import type { Recording } from "./protocol.ts";

const MAX_TEXT_CHARS = 32 * KiB;
// The buckets that the conventions advise.
const SECONDS = Array.from({ length: 14 }, (_, power) => 0.01 * 2 ** power);
const TOKENS = Array.from({ length: 14 }, (_, power) => 4 ** power);
const SEVERITY = {
  ok: { severityNumber: 9, severityText: "INFO" },
  failed: { severityNumber: 17, severityText: "ERROR" },
};

const within = (span: Span | undefined): Context => (span ? trace.setSpan(ROOT_CONTEXT, span) : ROOT_CONTEXT);

/** A session's turns, requests and calls as spans, log records and metrics. */
export class Recorder {
  readonly recording: Recording;
  readonly #session: Scope;
  readonly #sdk: Sdk;
  readonly #turns = new WeakMap<Scope, Span>();
  /** By the agent's log and the call's id. */
  readonly #calls = new Map<string, Span>();
  readonly #histograms: Record<"request" | "tokens" | "call", Histogram>;

  constructor(session: Scope) {
    const { options, settings, journal, folder, emit } = session;
    const { env, secrets } = options;
    this.#session = session;
    const endpoints = endpointsOf(env, settings["otel.endpoint"]);
    const local = join(folder, "otel");
    // An address may hold a password or a key.
    const targets: Recording["targets"] = endpoints
      ? Object.entries(endpoints).map(([signal, url]) => [signal, new URL(url).origin + new URL(url).pathname])
      : ["traces", "logs"].map((signal) => [signal, join(local, `${signal}.jsonl`)]);
    this.recording = { targets, withContent: settings["otel.sensitive_data"] };
    let hasWarned = false;
    const onLoss = (error: unknown): void => {
      const next = endpoints ? "Check that the collector is running, and its address." : "Check the disk.";
      const problem = {
        code: "telemetry_lost" as const,
        message: `Some telemetry was lost. ${next}`,
        detail: secrets.mask(errorText(error)),
      };
      if (!hasWarned) emit({ type: "warning", problem });
      hasWarned = true;
    };
    this.#sdk = startSdk({ sessionId: journal.log.id, endpoints, env, folder: local, onLoss });
    const histogram = (name: string, unit: string, explicitBucketBoundaries: number[]): Histogram =>
      this.#sdk.meter.createHistogram(name, { unit, advice: { explicitBucketBoundaries } });
    this.#histograms = {
      request: histogram("gen_ai.client.operation.duration", "s", SECONDS),
      tokens: histogram("gen_ai.client.token.usage", "{token}", TOKENS),
      call: histogram("icode.function.invocation.duration", "s", SECONDS),
    };
  }

  hear(moment: Moment): void {
    const { scope } = moment;
    const { agent, profile } = scope.kit;
    if (moment.type === "turn_start") {
      const parent = this.#calls.get(`${this.#session.journal.log.id} ${scope.parentCallId}`);
      const attributes = {
        "gen_ai.agent.name": agent.name,
        "gen_ai.provider.name": profile?.provider,
        "gen_ai.request.model": profile?.modelId,
      };
      this.#turns.set(scope, this.#start("invoke_agent", agent.name, parent, attributes));
    } else if (moment.type === "turn_end") {
      const { outcome, problem } = moment;
      this.#end(
        this.#turns.get(scope),
        "icode.turn",
        { "gen_ai.agent.name": agent.name, "icode.outcome": outcome },
        problem?.code,
      );
      this.#turns.delete(scope);
    } else if (moment.type === "call_start") {
      this.#calls.set(`${scope.journal.log.id} ${moment.call.id}`, this.#startCall(scope, moment.call));
    }
  }

  endCall({ scope, call, kind, result: { status, text }, durationMs }: Finished): void {
    const key = `${scope.journal.log.id} ${call.id}`;
    const fault = status === "ok" ? undefined : status;
    const named = { "gen_ai.tool.name": toolName(scope, call), "icode.tool.kind": kind };
    const span = this.#calls.get(key) ?? this.#startCall(scope, call);
    this.#calls.delete(key);
    this.#addContent(span, () => ({
      "gen_ai.tool.call.arguments": argumentsOf(call),
      "gen_ai.tool.call.result": text,
    }));
    this.#end(span, "icode.tool_call", { ...named, "icode.outcome": status }, fault);
    if (durationMs !== undefined)
      this.#histograms.call.record(durationMs / 1000, { ...named, ...(fault && { "error.type": fault }) });
  }

  async ask(
    { model, profile, scope }: { model: Model; profile: ModelProfile; scope: Scope },
    request: ModelRequest,
    options: AskOptions,
  ): Promise<Reply> {
    const url = URL.parse(profile.baseUrl);
    const common = {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": profile.provider,
      "gen_ai.request.model": profile.modelId,
      "server.address": url?.hostname,
      "server.port": Number(url?.port) || (url?.protocol === "http:" ? 80 : 443),
    };
    const span = this.#start("chat", profile.modelId, this.#turns.get(scope), {
      ...common,
      "icode.side_request": request.side,
    });
    // Each request repeats the last, so only what is new in it is recorded.
    const fresh = request.messages.findLastIndex(({ role }) => role === "assistant") + 1;
    this.#addContent(span, () => ({
      "gen_ai.input.messages": request.messages.slice(fresh).map(conventional),
      ...(!fresh && { "gen_ai.system_instructions": [{ type: "text", content: request.system }] }),
    }));
    const startedMs = performance.now();
    const finish = (attributes: Attributes, fault?: string): void => {
      this.#histograms.request.record((performance.now() - startedMs) / 1000, {
        ...common,
        ...(fault && { "error.type": fault }),
      });
      this.#end(span, "gen_ai.client.inference.operation.details", { ...common, ...attributes }, fault);
    };
    const reply = await model.ask(request, options).catch((error) => {
      finish({}, options.signal.aborted ? "interrupted" : toProblem(error).code);
      throw error;
    });
    const { usage, stop, calls } = reply;
    const reason = stop === "length" ? stop : calls.length ? "tool_call" : "stop";
    this.#addContent(span, () => ({
      "gen_ai.output.messages": [{ ...conventional({ role: "assistant", reply }), finish_reason: reason }],
    }));
    for (const type of ["input", "output"] as const)
      if (usage) this.#histograms.tokens.record(usage[type], { ...common, "gen_ai.token.type": type });
    finish({
      "gen_ai.response.finish_reasons": [reason],
      ...(usage && {
        "gen_ai.usage.input_tokens": usage.input,
        "gen_ai.usage.output_tokens": usage.output,
        "gen_ai.usage.cache_read.input_tokens": usage.cached,
      }),
    });
    return reply;
  }

  close(): Promise<void> {
    return this.#sdk.close();
  }

  #startCall(scope: Scope, call: ToolCall): Span {
    const attributes = { "gen_ai.tool.call.id": call.id, "gen_ai.tool.type": "function" };
    return this.#start("execute_tool", toolName(scope, call), this.#turns.get(scope), attributes);
  }

  #start(operation: string, subject: string, parent: Span | undefined, more: Attributes): Span {
    const { options, journal } = this.#session;
    const attributes = {
      ...more,
      "gen_ai.operation.name": operation,
      "gen_ai.conversation.id": options.node?.sessionId ?? journal.log.id,
    };
    const kind = operation === "chat" ? SpanKind.CLIENT : SpanKind.INTERNAL;
    return this.#sdk.tracer.startSpan(`${operation} ${subject}`, { kind, attributes }, within(parent));
  }

  /** A failure is given by its code alone: its message may quote a prompt or a file. */
  #end(span: Span | undefined, eventName: string, more: Attributes, fault: string | undefined): void {
    if (!span) return;
    const attributes = { ...more, ...(fault && { "error.type": fault }) };
    span.setAttributes(attributes);
    if (fault) span.setStatus({ code: SpanStatusCode.ERROR });
    this.#sdk.logger.emit({
      eventName,
      body: eventName,
      attributes,
      context: within(span),
      ...SEVERITY[fault ? "failed" : "ok"],
    });
    span.end();
  }

  /** The one way in for what people, models and tools have written. */
  #addContent(span: Span, content: () => Record<string, unknown>): void {
    if (!this.recording.withContent) return;
    const { secrets } = this.#session.options;
    const tidy = (_: string, value: unknown): unknown =>
      typeof value === "string" ? cutLine(secrets.mask(value), MAX_TEXT_CHARS) : value;
    for (const [name, value] of Object.entries(content()))
      span.setAttribute(name, typeof value === "string" ? String(tidy(name, value)) : JSON.stringify(value, tidy));
  }
}

/** A name that the model has made up is its own text, and would also make endless series of metrics. */
function toolName({ toolbox }: Scope, call: ToolCall): string {
  return toolbox.label(call).kind === "unknown" ? "unknown" : call.name;
}
