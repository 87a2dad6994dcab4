import { constants } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Command, Core, CoreOptions } from "../agent/protocol.ts";
import { letKeysIn } from "../base/paced.ts";
import { errorText, IcodeError } from "../base/problem.ts";
import { Secrets } from "../base/secrets.ts";
import { leaveHeapRoom, tuneForSmallSteps } from "../base/v8-flags.ts";
import { joinChannel } from "../channel/client.ts";
import { loadSettings } from "../config/settings.ts";
import { App } from "./app.ts";
import { Look } from "./look.ts";
import { Outlet } from "./outlet.ts";
import { loadWidths } from "./screen/width.ts";
import { Tty } from "./terminal/tty.ts";
import { useLocale } from "./words/locale.ts";
import { words } from "./words.ts";

export type TuiOptions = Pick<CoreOptions, "workdir" | "session" | "continueLatest" | "agent" | "model">;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Loads all that the first frame did without. Each step blocks, so keys get a turn between them. */
async function loadRest(app: App, options: CoreOptions): Promise<(more?: Partial<CoreOptions>) => Promise<Core>> {
  // The first frame is drawn meanwhile.
  await letKeysIn();
  await loadWidths();
  await nextTurn();
  app.attach(await import("./transcript/transcript.ts"));
  await nextTurn();
  // Nearly half of the core's load is this, with zod and YAML.
  await import("../config/model-profiles.ts");
  await nextTurn();
  if (options.session || options.continueLatest) (await import("./transcript/layout.ts")).markdown(() => {});
  await letKeysIn();
  const { openCore } = await import("../agent/core.ts");
  await nextTurn();
  return (more) =>
    openCore({ ...options, ...more }, (event) => {
      // Not sooner: the parts of Node that load themselves for a request would come without their cached code.
      if (event.type === "delta") tuneForSmallSteps();
      app.apply(event);
    });
}

/** Runs the interface until the user leaves it. Resolves to the exit code. */
export async function runTui(options: TuiOptions): Promise<number> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new IcodeError("no_terminal", words.exit.noTerminal);
  const { env } = process;
  const secrets = new Secrets();
  const { settings } = await loadSettings(env);
  await useLocale(settings["ui.locale"], env);
  const look = await Look.open(env, settings["ui.theme"]);

  let end: (outcome: number | IcodeError) => void = () => {};
  const ended = new Promise<number | IcodeError>((resolve) => {
    end = resolve;
  });
  const crash = (error: unknown): void =>
    end(
      error instanceof IcodeError
        ? error
        : new IcodeError("unexpected", words.exit.crashed, secrets.mask(errorText(error))),
    );
  process.on("uncaughtException", crash);
  for (const signal of SIGNALS) process.on(signal, () => end(128 + constants.signals[signal]));

  const hangUp = (): void => end(128 + constants.signals.SIGHUP);
  const channel = joinChannel(secrets, hangUp);
  const tty = new Tty({
    input: (inputs): void => app.handle(inputs),
    resize: (): void => app.repaint(),
    hangUp,
  });
  let core: Core | undefined;
  const early: Command[] = [];
  const send = (command: Command): void => void (core ? core.send(command) : early.push(command));
  const outlet = new Outlet(tty, channel);
  const app = new App({ env, secrets, outlet, look, settings, send, exit: (): void => end(0) });
  const starting = loadRest(app, { ...options, frontEnd: "tui", env, secrets })
    .then(async (open) => {
      const greeting = await channel?.greeting;
      if (!channel || !greeting) return open();
      outlet.serveGuests(greeting.scopeKey, new (await import("./screen/veil.ts")).Veil(secrets));
      return (await import("./served/link.ts")).openServed(app, channel, greeting, open);
    })
    .then((opened) => {
      core = opened;
      leaveHeapRoom();
      for (const command of early.splice(0)) opened.send(command);
    })
    .catch(crash);

  const outcome = await ended;
  const stopping = app.stop(outcome === 0);
  tty.restore();
  await Promise.all([starting, stopping]);
  // A served terminal is started again, and its turn carries on.
  await (channel && outcome !== 0 ? core?.suspend() : core?.close());
  channel?.close();
  const { session } = app.progress;
  if (session?.saved) process.stdout.write(`${words.exit.resume(session.shortId)}\n`);
  if (outcome instanceof IcodeError) throw outcome;
  return outcome;
}
