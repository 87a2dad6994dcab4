import { basename } from "node:path";

const anyOf = (names: string): RegExp => new RegExp(`^(${names.replaceAll(" ", "|")})[\\d.]*$`, "i");

const LAUNCHERS = anyOf(
  "sudo doas su runuser pkexec env command builtin exec eval source \\. trap alias nohup setsid nice ionice chrt " +
    "taskset stdbuf time timeout watch flock chroot unshare nsenter strace ltrace gdb lldb perf valgrind script " +
    "xargs parallel find fd entr busybox toybox ssh tmux screen at open xdg-open xvfb-run caffeinate hyperfine " +
    "npx pnpx bunx uvx pipx corepack cross-env dotenv concurrently nodemon direnv nix nix-shell",
);
const INTERPRETERS = anyOf(
  "(ba|da|z|k|c|tc|fi)?sh pwsh powershell cmd python pypy ipython node nodejs tsx ts-node deno bun ruby irb perl " +
    "php lua luajit r rscript julia java groovy tclsh expect osascript elixir",
);

/** Whether the program exists to start the one that its arguments name. */
export function isLauncher(program: string): boolean {
  return LAUNCHERS.test(basename(program));
}

export function isInterpreter(program: string): boolean {
  return INTERPRETERS.test(basename(program));
}
