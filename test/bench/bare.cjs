#!/usr/bin/env node
// A plain script for each row: no settings, checks, log, Markdown or layout. It shows how much of a figure is Node's own.
const { readFileSync } = require("node:fs");

// As icode reads a fast reply.
const REST_MS = 15;
const parameters = { type: "object", properties: { path: { type: "string" } } };
const tools = [{ type: "function", function: { name: "read_file", parameters } }];

/** Resolves with the reply's message. `show` gets its text a frame at a time. */
function ask(messages, show) {
  const message = { role: "assistant", content: "" };
  let [unparsed, unshown, reads] = ["", "", 0];
  const take = (chunk) => {
    const events = (unparsed + chunk).split("\n\n");
    unparsed = events.pop();
    for (const event of events.filter((each) => each.startsWith("data: {"))) {
      const { content, tool_calls: [call] = [] } = JSON.parse(event.slice("data: ".length)).choices[0]?.delta ?? {};
      message.content += content ?? "";
      unshown += content ?? "";
      if (call?.id) message.tool_calls = [call];
      else if (call) message.tool_calls[0].function.arguments += call.function.arguments;
    }
  };
  const flush = () => {
    show(unshown);
    unshown = "";
  };
  return new Promise((resolve) => {
    const request = require("node:http").request(`${process.env.MODEL_URL}/v1/chat/completions`, { method: "POST" });
    request.end(JSON.stringify({ model: "mock", stream: true, messages, tools })).on("response", (response) => {
      const handle = response.socket._handle;
      let resting = false;
      const wake = () => {
        resting = false;
        handle.readStart();
      };
      const timer = process.stdout.isTTY && setTimeout(wake, REST_MS);
      response.setEncoding("utf8").on("data", (chunk) => {
        take(chunk);
        if (!timer || resting) return;
        resting = true;
        handle.readStop();
        timer.refresh();
        if (++reads % 2 === 0) process.nextTick(flush);
      });
      response.on("end", () => {
        flush();
        resolve(message);
      });
    });
  });
}

async function turn(prompt, show) {
  const messages = [{ role: "user", content: prompt }];
  for (;;) {
    const reply = await ask(messages, show);
    const [call] = reply.tool_calls ?? [];
    if (!call) return;
    const content = readFileSync(JSON.parse(call.function.arguments).path, "utf8");
    messages.push(reply, { role: "tool", tool_call_id: call.id, content });
  }
}

const write = (text) => text && process.stdout.write(text);
const [prompt] = process.argv.slice(2);
if (prompt === "--version") write(process.versions.node);
else if (prompt) turn(prompt, write).then(() => process.exit());
else {
  process.stdin.setRawMode(true).setEncoding("utf8");
  process.stdin.on("data", (keys) => {
    if (keys.includes("\r")) turn("write the report", write);
    else write(keys.includes("\x15") ? "\x1b[2J\x1b[H" : keys);
  });
}
