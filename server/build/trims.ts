import { join } from "node:path";
import type { Plugin } from "vite";

const v8Flags = JSON.stringify(join(import.meta.dirname, "../base/v8-flags.ts"));

const TEXT_UTILITIES = /\/@earendil-works\/pi-tui\/dist\/utils\./;
export const EMOJI_START =
  /^(?:\p{Emoji_Presentation}|(?![#*\d]\ufe0f$)\p{Emoji}\ufe0f|\p{Emoji_Modifier_Base}\p{Emoji_Modifier})/u;

/** Edits that keep libraries from doing at start-up what icode has no use for. Only that of emoji can change a result. */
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
  // Of those it calls only `create`. These three methods are half of what is left of the SDK.
  [/\/openai\/resources\/(chat|responses)\//, /^ {4}(parse|runTools|stream)\(body, options\) \{[\s\S]*?^ {4}\}/gm, ""],
  // HTTP/2, and with it TLS, loads when it is first spoken.
  [/\/undici\/lib\/dispatcher\//, "require('./client-h2.js')", "(...args) => $&(...args)"],
  [/\/undici\/lib\/dispatcher\//, "WebAssembly.compile(", `require(${v8Flags}).compileQuickly(`],
  // Its parser comes in two builds, and the plainer one runs everywhere.
  [/\/undici\/lib\/dispatcher\//, "llhttp_simd-wasm.js", "llhttp-wasm.js"],
  // What explains a failed assertion loads when one fails.
  [
    /\/undici\/lib\/(core|dispatcher)\//,
    "assert = require('node:assert')",
    "assert = (ok, message) => ok || require('node:assert')(ok, message)",
  ],
  // A tree of all known headers takes longer to build than it saves.
  [/\/undici\/lib\/core\/util\./, /const \{ tree \} = .*|tree\.lookup\(value\) \?\? /g, ""],
  // Node's own client and server would come with these two: a class of body that icode never sends, and a number.
  [/\/undici\/lib\/core\/util\./, "const { IncomingMessage } = require('node:http')", ""],
  [/\/undici\/lib\/core\/util\./, "=== IncomingMessage", "=== require('node:http').IncomingMessage"],
  [/\/undici\/lib\/dispatcher\/client\./, "const http = require('node:http')", ""],
  [/\/undici\/lib\/dispatcher\/client\./, "http.maxHeaderSize", "require('node:http').maxHeaderSize"],
  // A chunk that holds an `import()` of Node's cannot be cached, and this one is the MCP client.
  [
    /\/(pkce-challenge|@modelcontextprotocol\/client)\//,
    /import\("node:crypto"\)\.then/g,
    'Promise.resolve(require("node:crypto")).then',
  ],
  // The list of every emoji takes 13 ms to read and twice that to compile. How one starts says as much of its width.
  [TEXT_UTILITIES, "/^\\p{RGI_Emoji}$/v", String(EMOJI_START)],
  // Only its widths are used.
  [
    TEXT_UTILITIES,
    /^((?:export )?const (?:wordSegmenter|cjkPunctuationRegex|autocomplete\w+Regex) =) (.*);$/gm,
    "$1 /*#__PURE__*/ (() => $2)();",
  ],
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
