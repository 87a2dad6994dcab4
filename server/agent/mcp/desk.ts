import { toProblem } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import type { Invitation } from "../../extensions/mcp/oauth/sign-in.ts";
import type { Trial } from "../../extensions/mcp/trial.ts";
import type { Scope } from "../scope.ts";
import type { SignInStep } from "./protocol.ts";
import { surroundingsOf } from "./servers.ts";

const oauth = (): Promise<typeof import("../../extensions/mcp/oauth/sign-in.ts")> =>
  import("../../extensions/mcp/oauth/sign-in.ts");
const failed = (error: unknown): SignInStep => ({ problem: toProblem(error) });

/** What the user does to a server from its form: testing it, and signing in. It need not have been saved. */
export class Desk {
  readonly #scope: Scope;
  readonly #closing = new AbortController();
  readonly #trials = new Set<Promise<Trial>>();
  #signIn: { cancel: AbortController; ended: Promise<SignInStep>; invitation?: Invitation } | undefined;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  async test(server: McpServer): Promise<Trial> {
    const { tryServer } = await import("../../extensions/mcp/trial.ts");
    const trial = tryServer(server, surroundingsOf(this.#scope), this.#closing.signal);
    this.#trials.add(trial);
    return trial.finally(() => this.#trials.delete(trial));
  }

  async beginSignIn(server: McpServer): Promise<SignInStep> {
    const { signIn } = await oauth();
    await this.endSignIn();
    return new Promise((resolve) => {
      const cancel = new AbortController();
      const invite = (invitation: Invitation): void => {
        this.#signIn = { cancel, ended, invitation };
        resolve({ url: invitation.url });
      };
      const ended = signIn(server, surroundingsOf(this.#scope), invite, cancel.signal).then(() => ({}), failed);
      this.#signIn = { cancel, ended };
      void ended.then(resolve);
    });
  }

  async awaitSignIn(pasted: string | undefined): Promise<SignInStep> {
    const { invitation, ended } = this.#signIn ?? {};
    if (ended && (pasted === undefined || invitation?.paste(pasted))) return ended;
    const message =
      "That is not the address at which this sign-in ended. Copy all of it from the browser's address bar.";
    return { problem: { code: "mcp_wrong_address", message } };
  }

  async endSignIn(server?: McpServer): Promise<SignInStep> {
    this.#signIn?.cancel.abort();
    await this.#signIn?.ended;
    if (!server) return {};
    return (await oauth()).signOut(server, surroundingsOf(this.#scope), this.#closing.signal).then(() => ({}), failed);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([...this.#trials, this.endSignIn()]);
  }
}
