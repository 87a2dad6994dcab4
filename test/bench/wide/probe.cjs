// Loaded into each Node that the program starts. At every turn of a quick timer it writes down how long the main thread
// has worked since the last: a key would have waited that long. It is CPU time, so a busy machine adds little to it.
const { openSync, readSync, writeSync } = require("node:fs");
const { basename } = require("node:path");

if (require("node:worker_threads").isMainThread) {
  const takesKeys = basename(process.argv[1]) === "icode.cjs" && process.argv[2] !== "run";
  const notes = openSync(`${process.env.PROBE_FOLDER}/${process.pid}${takesKeys ? ".keys" : ""}`, "a");
  const [clock, buffer] = [openSync("/proc/thread-self/schedstat", "r"), Buffer.alloc(64)];
  let lastMs = 0;
  const note = () => {
    const ms = Number.parseInt(buffer.latin1Slice(0, readSync(clock, buffer, 0, 64, 0)), 10) / 1e6;
    writeSync(notes, `${(ms - lastMs).toFixed(2)}\n`);
    lastMs = ms;
  };
  setInterval(note, 4).unref();
  process.on("exit", note);
}
