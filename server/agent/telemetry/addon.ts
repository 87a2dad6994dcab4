import { toProblem } from "../../base/problem.ts";
import type { ModelProfile } from "../../config/model-profiles.ts";
import type { Model } from "../../models/model.ts";
import type { Addon, Finished, Moment } from "../addons.ts";
import type { Scope } from "../scope.ts";
import type { Session } from "../session.ts";
import type { Recording } from "./protocol.ts";
import type { Recorder } from "./recorder.ts";

/** OpenTelemetry. The SDK loads only if it was on when the session opened. */
export class Telemetry implements Addon {
  readonly #session: Session;
  #isSettled = false;
  #recorder: Promise<Recorder | undefined> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  equip(): void {
    const { scope } = this.#session;
    if (!this.#isSettled && scope.settings["otel.enabled"]) {
      this.#recorder = import("./recorder.ts")
        .then(({ Recorder }) => new Recorder(scope))
        .catch((error) => void scope.emit({ type: "warning", problem: toProblem(error) }));
    }
    this.#isSettled = true;
  }

  hear(moment: Moment): Promise<void> | undefined {
    return this.#recorder?.then((recorder) => recorder?.hear(moment));
  }

  afterCall(finished: Finished): Promise<void> | undefined {
    return this.#recorder?.then((recorder) => recorder?.endCall(finished));
  }

  wrap(model: Model, profile: ModelProfile, scope: Scope): Model {
    const loading = this.#recorder;
    if (!loading) return model;
    return {
      ask: async (request, options): ReturnType<Model["ask"]> => {
        const recorder = await loading;
        return recorder ? recorder.ask({ model, profile, scope }, request, options) : model.ask(request, options);
      },
    };
  }

  async describe(): Promise<Recording | undefined> {
    return (await this.#recorder)?.recording;
  }

  async close(): Promise<void> {
    const loading = this.#recorder;
    this.#recorder = undefined;
    await (await loading)?.close();
  }
}
