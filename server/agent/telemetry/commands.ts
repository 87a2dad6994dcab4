import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { TelemetryCommand } from "./protocol.ts";

export const telemetryHandlers: Handlers<TelemetryCommand> = {
  describe_telemetry: answering((_, { session }) => session.telemetry.describe()),
};
