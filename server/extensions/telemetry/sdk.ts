import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Meter, Tracer } from "@opentelemetry/api";
import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-proto";
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { type ISerializer, JsonLogsSerializer, JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BatchLogRecordProcessor, LoggerProvider } from "@opentelemetry/sdk-logs";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { version } from "../../../package.json";
import { unlessAborted } from "../../base/abort.ts";
import type { Env } from "../../base/home.ts";
import { type Endpoints, routeTo } from "./endpoints.ts";

const METRICS_MS = 5000;
const BATCH_MS = 1000;
// All that a collector which does not answer may add to the exit.
const FLUSH_MS = 1000;

export interface Sdk {
  tracer: Tracer;
  logger: ReturnType<LoggerProvider["getLogger"]>;
  meter: Meter;
  close(): Promise<void>;
}

export interface SdkOptions {
  sessionId: string;
  endpoints: Endpoints | undefined;
  env: Env;
  /** For the files, if there is no collector. */
  folder: string;
  /** Something was not delivered. */
  onLoss(error: unknown): void;
}

type Done = (result: { code: number; error?: Error }) => void;
interface Exporter<Batch> {
  export(batch: Batch, done: Done): void;
}

/** Providers of a session's own. Nothing is registered globally, since one process may hold many sessions. */
export function startSdk({ sessionId, endpoints, env, folder, onLoss }: SdkOptions): Sdk {
  const ours = { "service.name": "icode", "service.version": version, "service.instance.id": sessionId };
  const resource = defaultResource()
    .merge(resourceFromAttributes(ours))
    .merge(detectResources({ detectors: [envDetector] }));
  // The SDK tells only its own debug log of a failure.
  const watched = <Kind extends Exporter<never>>(exporter: Kind): Kind => {
    const send = exporter.export.bind(exporter);
    exporter.export = (batch: never, done: Done): void =>
      send(batch, (result) => {
        if (result.code !== 0) onLoss(result.error);
        done(result);
      });
    return exporter;
  };

  const spans = endpoints
    ? endpoints.traces && new OTLPTraceExporter(routeTo(endpoints.traces, env))
    : fileExporter(join(folder, "traces.jsonl"), JsonTraceSerializer);
  const records = endpoints
    ? endpoints.logs && new OTLPLogExporter(routeTo(endpoints.logs, env))
    : fileExporter(join(folder, "logs.jsonl"), JsonLogsSerializer);
  const figures = endpoints?.metrics && new OTLPMetricExporter(routeTo(endpoints.metrics, env));
  const traces = new TracerProvider({
    resource,
    spanProcessors: spans ? [new BatchSpanProcessor({ exporter: watched(spans), scheduledDelayMillis: BATCH_MS })] : [],
  });
  const logs = new LoggerProvider({
    resource,
    processors: records
      ? [new BatchLogRecordProcessor({ exporter: watched(records), scheduledDelayMillis: BATCH_MS })]
      : [],
  });
  const metrics = new MeterProvider({
    resource,
    readers: figures
      ? [new PeriodicExportingMetricReader({ exporter: watched(figures), exportIntervalMillis: METRICS_MS })]
      : [],
  });
  return {
    tracer: traces.getTracer("icode", version),
    logger: logs.getLogger("icode", version),
    meter: metrics.getMeter("icode", version),
    async close(): Promise<void> {
      const flushed = Promise.allSettled([traces, logs, metrics].map((provider) => provider.shutdown()));
      await unlessAborted(flushed, AbortSignal.timeout(FLUSH_MS)).catch(() => onLoss("It did not answer in time."));
    },
  };
}

/** Each line is a request in OTLP's JSON, as a collector's file exporter writes them. */
function fileExporter<Batch>(
  path: string,
  serializer: ISerializer<Batch, unknown>,
): Exporter<Batch> & Record<"shutdown" | "forceFlush", () => Promise<void>> {
  return {
    export(batch: Batch, done: Done): void {
      try {
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        appendFileSync(path, `${Buffer.from(serializer.serializeRequest(batch) ?? [])}\n`, { mode: 0o600 });
        done({ code: 0 });
      } catch (error) {
        done({ code: 1, error: error as Error });
      }
    },
    shutdown: () => Promise.resolve(),
    forceFlush: () => Promise.resolve(),
  };
}
