import { log } from "../base/log.ts";
import { letKeysIn } from "../base/paced.ts";
import { toProblem } from "../base/problem.ts";
import { approvalHandlers } from "./approval/commands.ts";
import { buddyHandlers } from "./buddy/commands.ts";
import { contextHandlers } from "./context/commands.ts";
import { delegationHandlers } from "./delegation/commands.ts";
import { editingHandlers } from "./editing/commands.ts";
import { extensionHandlers } from "./extensions/commands.ts";
import { fileListHandlers } from "./file-list/commands.ts";
import { hookHandlers } from "./hooks/commands.ts";
import type { Handlers, Host } from "./host.ts";
import { libraryHandlers } from "./library/commands.ts";
import { mcpHandlers } from "./mcp/commands.ts";
import { modelSetupHandlers } from "./model-setup/commands.ts";
import { prepareSession } from "./open.ts";
import { ownCommandHandlers } from "./own-command/commands.ts";
import type { Choices, Command, Core, CoreOptions, Emit, Wanted } from "./protocol.ts";
import { Session } from "./session.ts";
import { setupHandlers } from "./setup/commands.ts";
import { taskHandlers } from "./tasks/commands.ts";
import { telemetryHandlers } from "./telemetry/commands.ts";
import { undoHandlers } from "./undo/commands.ts";

const handlers: Handlers<Command> = {
  prompt: ({ type, ...prompt }, { session }) => session.prompt(prompt),
  send_now: (_, { session }) => session.sendNow(),
  withdraw: (_, { session }) => session.queue.returnNewest(),
  interrupt: (_, { session }) => session.stop(),
  continue: (_, { session }) => session.continue(),
  ...delegationHandlers,
  ...setupHandlers,
  ...editingHandlers,
  ...modelSetupHandlers,
  ...approvalHandlers,
  ...buddyHandlers,
  ...contextHandlers,
  ...taskHandlers,
  ...fileListHandlers,
  ...ownCommandHandlers,
  ...hookHandlers,
  ...telemetryHandlers,
  ...extensionHandlers,
  ...mcpHandlers,
  ...libraryHandlers,
  ...undoHandlers,
};

function handle(command: Command, host: Host): void | Promise<void> {
  return (handlers[command.type] as (command: Command, host: Host) => void | Promise<void>)(command, host);
}

/** Opens a session and takes commands for it. Everything that happens comes out through `listener`. */
export async function openCore(options: CoreOptions, listener: Emit): Promise<Core> {
  log.secrets = options.secrets;
  let state: "open" | "closed" | "suspended" = "open";
  const emit: Emit = (event) => void (state !== "suspended" && listener(event));
  const { workdir, agent, model, approval } = options;
  const choices: Choices = { workdir, agent, model, approval };

  const first = await prepareSession(options);
  const host = {
    options,
    choices,
    emit,
    session: new Session(first, { options, choices, emit }),
    async open(wanted: Wanted): Promise<void> {
      const { kit, journal } = host.session.scope;
      const { frontEnd, env, secrets } = options;
      // A saved session has its own agent, model and directory.
      const own = wanted.session ? {} : wanted.continueLatest ? { workdir: kit.cwd } : { ...choices, workdir: kit.cwd };
      const start = await prepareSession({ frontEnd, env, secrets, ...own, ...wanted }, journal.log.id);
      await host.session.close();
      host.session = new Session(start, host);
      await host.session.begin(start);
    },
  };
  if (options.frontEnd === "tui") await letKeysIn();
  await host.session.begin(first, options.recovery);

  // Commands take effect one at a time, so a prompt sent just after an interrupt starts a turn of its own.
  let backlog = Promise.resolve();
  const inOrder = (step: () => void | Promise<void>): Promise<void> => {
    backlog = backlog.then(step).catch((error) => emit({ type: "warning", problem: toProblem(error) }));
    return backlog;
  };
  const close = (): Promise<void> =>
    inOrder(() => {
      if (state === "open") state = "closed";
      return host.session.close();
    });
  return {
    send: (command) => void inOrder(() => (state === "open" ? handle(command, host) : undefined)),
    close,
    suspend: (): Promise<void> => {
      state = "suspended";
      host.session.scope.journal.freeze();
      return close();
    },
  };
}
