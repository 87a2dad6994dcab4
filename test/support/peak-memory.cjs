// For `node --require`: prints the process's peak memory in KiB as it exits. On Linux `maxRSS` would start at the parent's.
const { readFileSync } = require("node:fs");

process.on("exit", () => console.error("peak", /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]));
