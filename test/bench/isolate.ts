import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

export function isIsolated(): boolean {
  return process.ppid === 1 && Object.keys(networkInterfaces()).join() === "lo" && process.env.BENCH_ISOLATED === "1";
}

/**
 * Runs a script in private network and PID namespaces, and returns its exit code. Only loopback exists there, and
 * every process in there was started by the benchmark.
 */
export function runIsolated(script: string, args: string[], env: Record<string, string>): number {
  const flags = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
  // The shell stays as PID 1 and reaps orphans.
  const init = 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?';
  const command = [process.execPath, ...process.execArgv, script, ...args];
  const { status, error } = spawnSync("unshare", [...flags, "sh", "-c", init, "sh", ...command], {
    stdio: "inherit",
    env: { ...process.env, ...env, BENCH_ISOLATED: "1" },
  });
  if (error) throw new Error(`The benchmark needs Linux, with unshare and ip: ${error.message}`);
  return status ?? 1;
}
