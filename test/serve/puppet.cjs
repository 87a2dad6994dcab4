// Stands in for the TUI. It reports what it is given, and does as a test says, over the socket named in argv.
const { connect } = require("node:net");
const { createInterface } = require("node:readline");

const test = connect(process.argv[2]);
const channel = connect(process.env.ICODE_CHANNEL);
const report = (event) => test.write(`${JSON.stringify(event)}\n`);
const reportSize = () => report({ size: { cols: process.stdout.columns, rows: process.stdout.rows } });

process.stdin.setRawMode(true).setEncoding("utf8");
process.stdin.on("data", (input) => report({ input }));
process.stdout.on("resize", reportSize);
reportSize();
createInterface(channel).once("line", (line) => {
  report({ started: { pid: process.pid, args: process.argv.slice(3), env: process.env, greeting: JSON.parse(line) } });
});

createInterface(test).on("line", (line) => {
  const { print, times = 1, up, exit, stubborn } = JSON.parse(line);
  if (stubborn) process.on("SIGTERM", () => {});
  for (let count = 0; print && count < times; count++) process.stdout.write(print);
  if (up) channel.write(`${JSON.stringify(up)}\n`);
  if (exit !== undefined) process.exit(exit);
});
