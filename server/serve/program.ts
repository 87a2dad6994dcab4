import { constants } from "node:os";
import { type IPty, spawn } from "node-pty";
import type { Exit, Size } from "../../shared/protocol.ts";
import type { Env } from "../base/home.ts";
import { listenForTui } from "../channel/listener.ts";
import { CHANNEL_VARIABLE, type Up } from "../channel/messages.ts";

// Time to save the session and end its own children before it is killed.
const STOP_GRACE_MS = 3000;

// These describe the terminal that the server was started in, not the one that the program gets.
const OUTER_TERMINAL =
  /^(TMUX|TMUX_PANE|STY|WINDOWID|TERMCAP|COLUMNS|LINES|COLORFGBG|VTE_VERSION|WT_SESSION|LC_TERMINAL.*|(TERM|ITERM|KITTY|WEZTERM|GHOSTTY|ZELLIJ)_.*|ZELLIJ)$/;

export interface Command {
  file: string;
  args: string[];
  cwd: string;
  env: Env;
  /** Kept out of the program's environment by the caller, and sent down the channel to be masked. */
  secrets: string[];
}

export interface ProgramHost {
  size(): Size;
  output(text: string): void;
  message(message: Up): void;
  exited(exit: Omit<Exit, "resumes">): void;
}

/** One run of a command, in a pty, with its side channel. */
export interface Program {
  write(text: string): void;
  resize(size: Size): void;
  stop(): Promise<void>;
}

export async function startProgram(command: Command, host: ProgramHost): Promise<Program> {
  const channel = await listenForTui([{ type: "mask", values: command.secrets }], host.message);
  const inherited = Object.entries(command.env).filter(([name]) => !OUTER_TERMINAL.test(name));
  const env = { ...Object.fromEntries(inherited), COLORTERM: "truecolor", [CHANNEL_VARIABLE]: channel.address };
  let pty: IPty;
  try {
    pty = spawn(command.file, command.args, { name: "xterm-256color", cwd: command.cwd, env, ...host.size() });
  } catch (error) {
    channel.close();
    throw error;
  }
  pty.onData(host.output);
  const exited = new Promise<void>((resolve) => {
    pty.onExit(({ exitCode, signal: number }) => {
      channel.close();
      const signal = Object.entries(constants.signals).find(([, value]) => value === number)?.[0] ?? null;
      host.exited({ code: signal ? null : exitCode, signal });
      resolve();
    });
  });
  return {
    write: (text: string): void => pty.write(text),
    resize: ({ cols, rows }: Size): void => {
      try {
        pty.resize(cols, rows);
      } catch {
        // The pty closes a moment before its exit is reported.
      }
    },
    stop: async (): Promise<void> => {
      pty.kill("SIGTERM");
      const timer = setTimeout(() => pty.kill("SIGKILL"), STOP_GRACE_MS);
      await exited;
      clearTimeout(timer);
    },
  };
}
