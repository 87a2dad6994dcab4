import { toProblem } from "../base/problem.ts";
import { saveModelDraft } from "../config/model-profiles.ts";
import { readStoredToken } from "../config/serve-token.ts";
import { prepareSession } from "./open.ts";
import type { AgentEvent, Command, Core, CoreOptions } from "./protocol.ts";
import { Session } from "./session.ts";

/** Opens a session and takes commands for it. Everything that happens comes out through `emit`. */
export async function openCore(options: CoreOptions, emit: (event: AgentEvent) => void): Promise<Core> {
  options.secrets.add(options.env.ICODE_SERVE_TOKEN);
  options.secrets.add(readStoredToken(options.env));
  const first = prepareSession(options);
  let session = new Session(first, options, emit);
  let chosenModel = options.model;
  let closed = false;

  async function handle(command: Command): Promise<void> {
    if (closed) return;
    switch (command.type) {
      case "prompt":
        return session.prompt(command.text);
      case "send_now":
        return session.sendNow();
      case "withdraw":
        return session.withdraw();
      case "interrupt":
        return session.interrupt();
      case "continue":
        return session.continue();
      case "answer":
        return session.answer(command.requestId, command.approved, command.reason);
      case "new_session": {
        // Prepared first, so that the present session stays open if the new one cannot be.
        const fresh = { session: undefined, continueLatest: false, workdir: first.cwd, model: chosenModel };
        const next = prepareSession({ ...options, ...fresh });
        await session.close();
        session = new Session(next, options, emit);
        return;
      }
      case "add_model": {
        options.secrets.add(command.draft.apiKey);
        const profile = saveModelDraft(options.env, command.draft);
        chosenModel = profile.id;
        return session.useModel(profile);
      }
    }
  }

  // Commands take effect one at a time, so a prompt sent just after an interrupt starts a turn of its own.
  let backlog = Promise.resolve();
  const inOrder = (step: () => Promise<void>): Promise<void> => {
    backlog = backlog.then(step).catch((error) => emit({ type: "warning", problem: toProblem(error) }));
    return backlog;
  };
  return {
    send: (command) => void inOrder(() => handle(command)),
    close: () =>
      inOrder(() => {
        closed = true;
        return session.close();
      }),
  };
}
