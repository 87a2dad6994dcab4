import { randomUUID } from "node:crypto";
import type { Approval, Person } from "../../../shared/protocol.ts";
import type { AgentEvent, Command } from "../../agent/protocol.ts";
import type { Channel, Down } from "../../channel/client.ts";
import type { App } from "../app.ts";
import { dispatch } from "../controls.ts";
import type { Row } from "../screen/frame.ts";
import type { Feature } from "../ui.ts";
import type { Scene } from "../views/scene.ts";
import { summarise } from "../words/approval.ts";
import { presenceRows } from "./presence.ts";
import { Suggestions } from "./suggestions.ts";

/** The interface's side of the channel: what viewers send beside their keys, and what they are told of approvals. */
export class Served implements Feature {
  readonly suggestions: Suggestions;
  readonly #app: App;
  readonly #channel: Channel;
  #people: Person[] = [];
  #holder: Person | undefined;
  #typist: Person | undefined;
  /** Whose keys or message are being acted on. */
  #actor: Person | undefined;
  #asking: { approval: Approval; requestId: number } | undefined;

  constructor(app: App, channel: Channel) {
    [this.#app, this.#channel] = [app, channel];
    this.suggestions = new Suggestions(app, ({ id, from }, outcome) =>
      channel.send({ type: "suggestion", id, outcome, from, by: this.#actor }),
    );
  }

  /** Gives the reason, if a message cannot be taken. */
  hear(message: Down): string | undefined {
    const app = this.#app;
    let problem: string | undefined;
    switch (message.type) {
      case "presence":
        this.#people = message.people;
        this.#holder = message.people.find(({ id }) => id === message.holder);
        this.#typist = message.typist;
        if (message.dark !== undefined) app.look.terminalIs(message.dark);
        this.#actAs(undefined);
        break;
      case "compose":
        this.#actAs(message.from);
        problem = dispatch(app, app.composer.withLoneAttachments(message.text));
        this.#actAs(undefined);
        break;
      case "suggest":
        this.suggestions.add({ ...message, sessionId: app.progress.session?.id });
        break;
      case "attach":
        app.composer.draft.attach(message.path);
        break;
      case "answer":
        if (this.#asking?.approval.id !== message.approvalId) break;
        this.#actAs(message.from);
        app.send({ type: "answer", requestId: this.#asking.requestId, approved: message.approved });
        this.#actAs(undefined);
        break;
    }
    app.redraw();
    return problem;
  }

  react(event: AgentEvent): void {
    if (event.type !== "approval" && event.type !== "approval_closed") return;
    const request = event.type === "approval" ? event.request : undefined;
    // A request comes again when the judge has spoken.
    if (request && request.id === this.#asking?.requestId) return;
    this.#asking = request && { requestId: request.id, approval: { id: randomUUID(), ...summarise(request) } };
    this.#channel.send({ type: "approval", approval: this.#asking?.approval });
  }

  sent(command: Command): void {
    if (command.type !== "answer" || command.requestId !== this.#asking?.requestId) return;
    const approval = { ...this.#asking.approval, ...(command.edited && { subject: command.edited }) };
    this.#asking = undefined;
    this.#channel.send({ type: "answered", approval, approved: command.approved, by: this.#actor });
  }

  presence(scene: Scene): Row[] {
    return presenceRows(this.#people, this.#holder, scene);
  }

  #actAs(sender: Person | undefined): void {
    const actor = sender ?? this.#typist;
    this.#actor = actor;
    this.#app.guest = actor && actor.role !== "owner" ? actor.name : undefined;
  }
}
