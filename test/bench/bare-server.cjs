#!/usr/bin/env node
// A plain web terminal on icode's libraries: no token, roles, snapshot or page around it. Its program is already running
// and its socket opens first of all, so it shows how much of a figure is the link's, the browser's and Node's.
const { readFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { brotliCompressSync } = require("node:zlib");
const { spawn } = require("node-pty");
const { WebSocketServer } = require("ws");

const [port, program] = process.argv.slice(2);
const part = (path) => readFileSync(require.resolve(`@xterm/xterm/${path}`), "utf8");
const page = brotliCompressSync(`<!doctype html><meta charset="utf-8">
<script>const socket = new WebSocket("ws://" + location.host)</script>
<style>${part("css/xterm.css")}</style><body><script>${part("lib/xterm.js")}</script>
<script>
  const terminal = new Terminal({ cols: 120, rows: 40 });
  terminal.open(document.body);
  terminal.focus();
  socket.onmessage = ({ data }) => terminal.write(data);
  socket.onopen = () => terminal.onData((data) => socket.send(data));
</script>`);

const pty = spawn(program, [], { name: "xterm-256color", cols: 120, rows: 40 });
let output = "";
const server = createServer((_, response) =>
  response.writeHead(200, { "content-type": "text/html", "content-encoding": "br" }).end(page),
);
const sockets = new WebSocketServer({ server }).on("connection", (socket) => {
  socket.send(output);
  socket.on("message", (data) => pty.write(data));
});
pty.onData((text) => {
  output += text;
  for (const socket of sockets.clients) socket.send(text);
});
server.listen(Number(port), "127.0.0.1");
