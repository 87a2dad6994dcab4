import { openSync, writeSync } from "node:fs";
import { constants, devNull } from "node:os";
import { spawn } from "node-pty";
import type { Exit, Size } from "../../../shared/protocol.ts";
import type { Env } from "../../base/home.ts";
import { attempt } from "../../base/problem.ts";
import { identifyProcess, type ProcessId } from "../../base/processes.ts";
import { endFamily } from "./family.ts";

// These describe the terminal that the server was started in, not the one that the program gets.
const OUTER_TERMINAL =
  /^(TMUX|TMUX_PANE|STY|WINDOWID|TERMCAP|COLUMNS|LINES|COLORFGBG|VTE_VERSION|WT_SESSION|LC_TERMINAL.*|(TERM|ITERM|KITTY|WEZTERM|GHOSTTY|ZELLIJ)_.*|ZELLIJ)$/;

export interface Command {
  file: string;
  args: string[];
  cwd: string;
  env: Env;
}

export type Ending = Pick<Exit, "code" | "signal">;

/** One run of a command, in a pty. */
export interface Program {
  /** Unset if it ended at once. */
  process: ProcessId | undefined;
  ended: Promise<Ending>;
  write(text: string): void;
  resize(size: Size): void;
  /** Ends its children too. */
  stop(warn: "leader" | "all"): Promise<void>;
}

const masters = new Set<number>();
let nowhere: number | undefined;

export function startProgram({ file, args, cwd, env }: Command, size: Size, output: (text: string) => void): Program {
  const inherited = Object.entries(env).filter(([name]) => !OUTER_TERMINAL.test(name));
  const ownEnv = { ...Object.fromEntries(inherited), COLORTERM: "truecolor" };
  const pty = spawn(file, args, { name: "xterm-256color", cwd, env: ownEnv, ...size });
  const master: number = Reflect.get(pty, "fd");
  masters.add(master);
  pty.onData(output);
  const process = identifyProcess(pty.pid);
  const ended = new Promise<Ending>((resolve) => {
    pty.onExit(({ exitCode, signal: number }) => {
      masters.delete(master);
      const signal = Object.entries(constants.signals).find(([, value]) => value === number)?.[0] ?? null;
      resolve({ code: signal ? null : exitCode, signal });
    });
  });
  return {
    process,
    ended,
    write: (text: string): void => {
      // node-pty would hand a key to another thread to write.
      const isFree =
        !Reflect.get(pty, "_socket").destroyed && Reflect.get(pty, "_writeStream")._writeQueue.length === 0;
      const bytes = Buffer.from(text);
      const written = (isFree && attempt(() => writeSync(master, bytes))) || 0;
      if (written < bytes.length) pty.write(bytes.subarray(written));
    },
    resize: ({ cols, rows }: Size): void => {
      try {
        pty.resize(cols, rows);
      } catch {
        // The pty closes a moment before its exit is reported.
      }
    },
    stop: async (warn: "leader" | "all"): Promise<void> => {
      if (process) await endFamily(process, warn);
      // One that has become another user's cannot be signalled, and must not hold the server up.
      Reflect.get(pty, "_socket").destroy();
    },
  };
}

/**
 * The `stdio` for any other child of the server. node-pty leaves each pty open across `exec`, so such a child could
 * type into it, and would keep its program from noticing that the server had died.
 */
export function withoutPtys(): ("ignore" | number)[] {
  nowhere ??= openSync(devNull, "r");
  const cover = nowhere;
  return Array.from({ length: Math.max(2, ...masters) + 1 }, (_, fd) => (masters.has(fd) ? cover : "ignore"));
}
