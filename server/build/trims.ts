import { join } from "node:path";
import type { Plugin } from "vite";

const quickWasm = JSON.stringify(join(import.meta.dirname, "../base/quick-wasm.ts"));

/** Edits that keep libraries from doing at start-up what icode has no use for. None changes a result. */
const TRIMS: [file: RegExp, from: string | RegExp, to: string][] = [
  // These only ask whether the class exists, but asking loads it.
  [
    /\/(headers-polyfill|openai|@anthropic-ai\/sdk|undici\/lib\/dispatcher)\//,
    /globalThis\.(Headers|ReadableStream)\b/g,
    "undefined",
  ],
  // Header names are ASCII, and collation takes 6 ms to set up.
  [/\/headers-polyfill\//, ".sort((a, b) => a.localeCompare(b))", ".sort()"],
  // The client would bring two dozen APIs with it. icode calls these two.
  [/\/openai\/client\./, /^ +this\.(?!chat |responses )\w+ = new API\..*|^OpenAI\.\w+ = [A-Z]\w+;/gm, ""],
  // HTTP/2, and with it TLS, loads when it is first spoken.
  [/\/undici\/lib\/dispatcher\//, "require('./client-h2.js')", "(...args) => $&(...args)"],
  [/\/undici\/lib\/dispatcher\//, "WebAssembly.compile(", `require(${quickWasm}).compileQuickly(`],
  // Node's own client and server would come with these two: a class of body that icode never sends, and a number.
  [/\/undici\/lib\/core\/util\./, "const { IncomingMessage } = require('node:http')", ""],
  [/\/undici\/lib\/core\/util\./, "=== IncomingMessage", "=== require('node:http').IncomingMessage"],
  [/\/undici\/lib\/dispatcher\/client\./, "const http = require('node:http')", ""],
  [/\/undici\/lib\/dispatcher\/client\./, "http.maxHeaderSize", "require('node:http').maxHeaderSize"],
  // It is for subcommands that are programs of their own.
  [
    /\/commander\//,
    "= require('node:child_process')",
    "= { get spawn() { return require('node:child_process').spawn } }",
  ],
  // Compiling a schema costs more than its first uses, and most are used once.
  [/\/zod\/v4\/core\/schemas\./, /(let fastpass)(;[\s\S]*?ctx\.jitless !== true)/g, "$1, uses = 0$2 && ++uses > 16"],
];

export const trimLibraries: Plugin = {
  name: "trim-libraries",
  transform: {
    filter: { id: TRIMS.map(([file]) => new RegExp(`node_modules${file.source}`)) },
    handler: (code: string, id: string): string =>
      TRIMS.reduce((text, [file, from, to]) => (file.test(id) ? text.replaceAll(from, to) : text), code),
  },
};
