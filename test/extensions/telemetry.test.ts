import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import schema from "otlp-schema/build/src/generated/root.js";
import { expect, test } from "vitest";
import { drive } from "../agent/harness.ts";
import { calls, says } from "../model/index.ts";
import { apiKey, type Sandbox, sandbox } from "../support/sandbox.ts";
import { example, warningsOf } from "./support.ts";

async function collector(box: Sandbox, answers = true) {
  const got = [];
  const server = createServer(async (request, response) => {
    got.push({ path: request.url, headers: request.headers, body: (await buffer(request)).toString("latin1") });
    if (answers) response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  box.defer(() => server.close().closeAllConnections());
  return { got, url: `http://127.0.0.1:${server.address().port}` };
}

/** By the code that was generated from the protocol's own definitions, which icode's exporters do not use. */
function decoded(body: string, area: string, name: string) {
  const type = schema.opentelemetry.proto.collector[area].v1[`Export${name}ServiceRequest`];
  return type.toObject(type.decode(Buffer.from(body, "latin1")), { longs: Number });
}

const otelFiles = (box: Sandbox) =>
  readdirSync(box.icodeHome, { recursive: true }).filter((name) => /otel\/./.test(name));

test("files hold nested spans, with text only on request", async () => {
  const model = [
    calls("scout", { prompt: "plum" }),
    calls("read_file", { path: "plum.txt" }),
    says("plum"),
    says("plum"),
  ];
  await using box = await sandbox({
    model: [...model, ...model, says("Hi.")],
    files: {
      "plum.txt": `plum ${apiKey}`,
      "~/.icode/agents/Boss.yaml": "name: Boss\nsub_agents: { agents: [{ profile: Explore, tool_name: scout }] }",
    },
  });
  async function record(env: object) {
    const before = otelFiles(box);
    const core = await drive(box, { agent: "Boss", env: { ...box.env, ...env } });
    core.prompt("plum");
    await core.idle();
    await core.close();
    return Promise.all(
      otelFiles(box)
        .filter((name) => !before.includes(name))
        .sort()
        .map((name) => box.readFile(`~/.icode/${name}`)),
    );
  }

  const [logs, traces] = await record({ ICODE_OTEL: "on" });
  expect(logs + traces).not.toContain("plum");
  expect(logs).toContain("icode.tool_call");
  const spans = traces
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).resourceSpans[0].scopeSpans[0].spans);
  const chain = (span) => (span ? [...chain(spans.find(({ spanId }) => spanId === span.parentSpanId)), span.name] : []);
  expect(chain(spans.find(({ name }) => name === "execute_tool read_file"))).toEqual([
    ...["invoke_agent Boss", "execute_tool scout", "invoke_agent Explore", "execute_tool read_file"],
  ]);
  const chats = spans.filter(({ name }) => name === "chat scripted-model");
  expect(chats).toHaveLength(4);
  expect(chats[0].attributes.map(({ key }) => key)).toEqual(
    expect.arrayContaining(["gen_ai.usage.input_tokens", "gen_ai.provider.name"]),
  );

  const [, told] = await record({ ICODE_OTEL: "1", ICODE_OTEL_SENSITIVE_DATA: "yes" });
  expect(told).toContain("plum [secret]");
  expect(told).not.toContain(apiKey);
  expect(await record({})).toEqual([]);
});

test("the manual's example sends all three signals in the official format, through a proxy too, and keeps no copy", async () => {
  await using box = await sandbox({ model: [calls("bash", { command: "env" }), says("Hello.")] });
  const { got, url } = await collector(box);
  const line = example("telemetry.md", "sh").replace("http://localhost:4318", url);
  const env = {
    ...Object.fromEntries([...line.matchAll(/(\w+)=(\S+)/g)].map(([, name, value]) => [name, value])),
    OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: "http://collector.invalid/mine",
    HTTP_PROXY: url,
    OTEL_EXPORTER_OTLP_HEADERS: "a=collector-key,b=1",
    OTEL_EXPORTER_OTLP_METRICS_HEADERS: "b=2",
    OTEL_SERVICE_NAME: "my-service",
  };
  expect(await box.run(["run", "-q", "--approval", "bypass", "say hello"], { env })).toMatchObject({
    code: 0,
    stderr: "",
  });
  expect([...new Set(got.map(({ path }) => path))].sort()).toEqual([
    "/v1/metrics",
    "/v1/traces",
    "http://collector.invalid/mine",
  ]);
  const { headers, body } = got.findLast(({ path }) => path === "/v1/metrics");
  expect(headers).toMatchObject({ a: "collector-key", b: "2", "content-type": "application/x-protobuf" });
  const [{ resource, scopeMetrics }] = decoded(body, "metrics", "Metrics").resourceMetrics;
  expect(resource.attributes).toContainEqual({ key: "service.name", value: { stringValue: "my-service" } });
  expect(
    scopeMetrics[0].metrics.map(({ name, histogram }) => [name, histogram.dataPoints.map(({ count }) => count)]),
  ).toEqual([
    ["gen_ai.client.operation.duration", [2]],
    ["gen_ai.client.token.usage", [2, 2]],
    ["icode.function.invocation.duration", [1]],
  ]);
  const sent = (end: string) => got.filter(({ path }) => path.endsWith(end));
  const spans = sent("traces").flatMap(
    ({ body }) => decoded(body, "trace", "Trace").resourceSpans[0].scopeSpans[0].spans,
  );
  const records = sent("mine").flatMap(
    ({ body }) => decoded(body, "logs", "Logs").resourceLogs[0].scopeLogs[0].logRecords,
  );
  expect(spans.map(({ name }) => name)).toEqual([
    "chat scripted-model",
    "execute_tool bash",
    "chat scripted-model",
    "invoke_agent Code",
  ]);
  expect(spans[1].parentSpanId).toEqual(spans[3].spanId);
  expect(records.map(({ spanId }) => spanId)).toEqual(spans.map(({ spanId }) => spanId));
  expect(JSON.stringify(got)).not.toMatch(/say hello|Hello\./);
  expect(JSON.stringify(box.model.requests.at(-1).body)).not.toContain("collector-key");
  expect(otelFiles(box)).toEqual([]);
});

test("a collector that never answers holds up neither the turn nor the end", async () => {
  await using box = await sandbox({ model: says("Hi.") });
  const { url } = await collector(box, false);
  const core = await drive(box, { env: { ...box.env, ICODE_OTEL: "1", ICODE_OTEL_ENDPOINT: url } });
  core.prompt("go");
  expect(await core.idle()).toBe("done");
  const startedMs = performance.now();
  await core.close();
  // The exporter itself would wait for 10 s.
  expect(performance.now() - startedMs).toBeLessThan(5000);
  expect(warningsOf(core)).toEqual([expect.stringContaining("Some telemetry was lost")]);
});
