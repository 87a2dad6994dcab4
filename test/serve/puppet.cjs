// Stands in for the TUI. It reports what it is given, and does as a test says, over the socket named in argv.
const { connect } = require("node:net");
const { createInterface } = require("node:readline");

const test = connect(process.argv[2]);
const channel = connect(process.env.ICODE_CHANNEL);
const report = (event) => test.write(`${JSON.stringify(event)}\n`);
const tell = (message) => channel.write(`${JSON.stringify(message)}\n`);
const size = () => ({ cols: process.stdout.columns, rows: process.stdout.rows });
let receipts = true;

createInterface(channel).on("line", (line) => {
  const down = JSON.parse(line);
  if (down.type === "greeting") start(down);
  else report({ down });
  if (down.id && receipts) tell({ type: "receipt", id: down.id });
});

function start(greeting) {
  process.stdin.setRawMode(true).setEncoding("utf8");
  report({ size: size(), started: { pid: process.pid, cwd: process.cwd(), env: process.env, greeting } });
  process.stdin.on("data", (input) => report({ input }));
  process.stdout.on("resize", () => report({ size: size() }));
}

createInterface(test).on("line", (line) => {
  const { print, times = 1, up, exit, stubborn, deaf } = JSON.parse(line);
  if (stubborn) process.on("SIGTERM", () => {});
  if (deaf) receipts = false;
  for (let count = 0; print && count < times; count++) process.stdout.write(print);
  if (up) tell(up);
  if (exit !== undefined) process.exit(exit);
});
