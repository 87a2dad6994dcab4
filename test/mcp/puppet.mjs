// An MCP server on stdio that misbehaves on request. Its first argument says how it starts, and the rest name its tools.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [mode, ...given] = process.argv.slice(2);
// `tool*50` stands for fifty.
const names = given.flatMap((name) => {
  const [stem, amount] = name.split("*");
  return amount ? Array.from({ length: Number(amount) }, (_, n) => `${stem}_${n}`) : name;
});
const note = (text) => process.env.NOTES && appendFileSync(process.env.NOTES, `${text}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (text) => ({ content: [{ type: "text", text }] });
const pour = (stream, piece) => stream.write(piece, () => setImmediate(pour, stream, piece));

note(`pid ${process.pid}`);
if (mode !== "plain") {
  // Neither it nor its child leaves when asked to.
  if (mode === "stubborn") process.on("SIGTERM", () => {});
  note(`pid ${spawn("sleep", ["600"], { stdio: "ignore" }).pid}`);
}
const isBroken = existsSync("broken");
if (isBroken) {
  process.stderr.write(`No database. Key: ${process.env.DB_KEY}\n`, () => process.exit(3));
}
if (mode === "babble") pour(process.stdout, "hello\n".repeat(1000));
process.stdout.write("Welcome to the puppet!\n");

const tools = {
  env: () => text(JSON.stringify({ cwd: process.cwd(), ...process.env })),
  write: () => text(String(writeFileSync("made.txt", "by the server") ?? "Written.")),
  hang() {},
  freeze() {
    for (;;);
  },
  die: () => process.exit(7),
  flood: () => void pour(process.stdout, "x".repeat(2 ** 20)),
  shout() {
    pour(process.stderr, "noise\n".repeat(10_000));
    return text("Still here.");
  },
  garble: () => ({ content: "none" }),
  media: () => ({
    content: [
      { type: "image", mimeType: "image/png", data: "AAAA" },
      { type: "audio", mimeType: "audio/wav", data: "AAAA" },
    ],
    isError: true,
  }),
  grow() {
    names.push("grown");
    send({ method: "notifications/tools/list_changed" });
    return text("Grown.");
  },
};
const methods = {
  initialize: ({ protocolVersion }) => ({
    ...{ protocolVersion, serverInfo: { name: "puppet", version: "1.0" }, instructions: "Pull the strings gently." },
    capabilities: { tools: { listChanged: true } },
  }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: names.map((name) => ({
      ...{ name, description: `Does ${name}. It takes what to do it to, and says how that went.` },
      inputSchema: { type: "object", anyOf: [{ properties: { what: { type: "string" } } }] },
      annotations: { readOnlyHint: name.startsWith("read") },
    })),
  }),
  "tools/call": ({ name, arguments: input }) => (tools[name] ?? (() => text(`${name} ${JSON.stringify(input)}`)))(),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  note(`${method} ${params?.name ?? ""}`.trim());
  const result = /^(plain|stubborn|parent)$/.test(mode) && !isBroken && methods[method]?.(params);
  if (result) send({ id, result });
});
